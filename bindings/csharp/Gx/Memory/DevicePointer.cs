namespace Gx;

/// <summary>An address for kernels. It keeps nothing alive, and suits a plain struct's pointer field.</summary>
/// <param name="Value">The <c>CUdeviceptr</c>.</param>
public readonly record struct DevicePointer(ulong Value)
{
    /// <summary>The address, as other CUDA libraries take it.</summary>
    public nint ToIntPtr() => new IntPtr((long)Value);

    /// <summary>The address in hexadecimal.</summary>
    public override string ToString() => $"0x{Value:x}";
}
