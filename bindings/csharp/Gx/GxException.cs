namespace Gx;

/// <summary>An error from gx. The message says what was asked, why it failed and what to do.</summary>
public class GxException : Exception
{
    internal GxException(GxStatus status, string message, int driverError)
        : base(message)
    {
        Status = status;
        DriverError = driverError;
    }

    /// <summary>The kind of error.</summary>
    public GxStatus Status { get; }

    /// <summary>The <c>CUresult</c> behind the error, or 0.</summary>
    public int DriverError { get; }
}

/// <inheritdoc cref="GxStatus.Argument"/>
public sealed class GxArgumentException : GxException
{
    internal GxArgumentException(string message, int driverError)
        : base(GxStatus.Argument, message, driverError) { }
}

/// <inheritdoc cref="GxStatus.Unavailable"/>
public sealed class GxUnavailableException : GxException
{
    internal GxUnavailableException(string message, int driverError)
        : base(GxStatus.Unavailable, message, driverError) { }
}

/// <inheritdoc cref="GxStatus.OutOfMemory"/>
public sealed class GxOutOfMemoryException : GxException
{
    internal GxOutOfMemoryException(string message, int driverError)
        : base(GxStatus.OutOfMemory, message, driverError) { }
}

/// <inheritdoc cref="GxStatus.Compile"/>
public sealed class GxCompileException : GxException
{
    internal GxCompileException(string message, int driverError)
        : base(GxStatus.Compile, message, driverError) { }
}

/// <inheritdoc cref="GxStatus.NotFound"/>
public sealed class GxNotFoundException : GxException
{
    internal GxNotFoundException(string message, int driverError)
        : base(GxStatus.NotFound, message, driverError) { }
}

/// <inheritdoc cref="GxStatus.Mismatch"/>
public sealed class GxMismatchException : GxException
{
    internal GxMismatchException(string message, int driverError)
        : base(GxStatus.Mismatch, message, driverError) { }
}

/// <inheritdoc cref="GxStatus.Fault"/>
public sealed class GxFaultException : GxException
{
    internal GxFaultException(string message, int driverError)
        : base(GxStatus.Fault, message, driverError) { }
}

/// <inheritdoc cref="GxStatus.Unsupported"/>
public sealed class GxUnsupportedException : GxException
{
    internal GxUnsupportedException(string message, int driverError)
        : base(GxStatus.Unsupported, message, driverError) { }
}

/// <inheritdoc cref="GxStatus.IO"/>
public sealed class GxIOException : GxException
{
    internal GxIOException(string message, int driverError)
        : base(GxStatus.IO, message, driverError) { }
}

/// <inheritdoc cref="GxStatus.State"/>
public sealed class GxStateException : GxException
{
    internal GxStateException(string message, int driverError)
        : base(GxStatus.State, message, driverError) { }
}
