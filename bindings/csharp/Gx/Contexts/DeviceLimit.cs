namespace Gx;

/// <summary>What a device sets aside for its kernels.</summary>
public enum DeviceLimit
{
    /// <summary>Each thread's stack, for recursion and <c>alloca</c>.</summary>
    Stack = GX_LIMIT_STACK,

    /// <summary>All that <c>malloc</c> and <c>new</c> can give in kernels.</summary>
    Heap = GX_LIMIT_HEAP,

    /// <summary>What holds the lines of <c>printf</c> until the host next waits.</summary>
    Printf = GX_LIMIT_PRINTF,
}
