namespace Gx;

/// <summary>The kind of an error.</summary>
public enum GxStatus
{
    /// <summary>No error.</summary>
    Ok = GX_OK,

    /// <summary>A value is null, out of range or past a limit.</summary>
    Argument = GX_ERROR_ARGUMENT,

    /// <summary>A handle is null, released or of another kind.</summary>
    Handle = GX_ERROR_HANDLE,

    /// <summary>The gx library, the driver, a device or NVRTC is missing.</summary>
    Unavailable = GX_ERROR_UNAVAILABLE,

    /// <summary>The device or the host is out of memory.</summary>
    OutOfMemory = GX_ERROR_OUT_OF_MEMORY,

    /// <summary>Compiling, linking or loading failed. The message holds the log.</summary>
    Compile = GX_ERROR_COMPILE,

    /// <summary>A name is unknown or ambiguous. The message lists the candidates.</summary>
    NotFound = GX_ERROR_NOT_FOUND,

    /// <summary>The arguments do not fit the kernel's parameters.</summary>
    Mismatch = GX_ERROR_MISMATCH,

    /// <summary>A kernel failed as it ran, now or earlier.</summary>
    Fault = GX_ERROR_FAULT,

    /// <summary>This device cannot do it.</summary>
    Unsupported = GX_ERROR_UNSUPPORTED,

    /// <summary>A file cannot be read or written.</summary>
    IO = GX_ERROR_IO,

    /// <summary>The call is not possible at this point, such as while recording.</summary>
    State = GX_ERROR_STATE,

    /// <summary>Another driver error.</summary>
    Driver = GX_ERROR_DRIVER,

    /// <summary>A bug in gx.</summary>
    Internal = GX_ERROR_INTERNAL,
}
