using System.Runtime.CompilerServices;

namespace Gx.Native;

/// <summary>The one place where a status becomes an exception.</summary>
internal static unsafe class Errors
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Check(int status)
    {
        if (status != GX_OK)
        {
            throw Last(status);
        }
    }

    /// <summary>As <see cref="Check"/>, with .NET's own exceptions for sizes and bounds.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void CheckSizes(int status, string? parameter = null)
    {
        if (status != GX_OK)
        {
            throw LastOfSizes(status, parameter);
        }
    }

    /// <summary>Frees forgotten objects if memory ran out, and says whether to try again.</summary>
    public static bool CollectedAfter(int status)
    {
        if (status != GX_ERROR_OUT_OF_MEMORY)
        {
            return false;
        }

        // The collector is told of device memory, but may not have acted on that yet.
        GC.Collect();
        GC.WaitForPendingFinalizers();
        return gx_count_handles(out _) == GX_OK;
    }

    public static GxException From(int status, string message, int driverError) => status switch
    {
        GX_ERROR_ARGUMENT => new GxArgumentException(message, driverError),
        GX_ERROR_UNAVAILABLE => new GxUnavailableException(message, driverError),
        GX_ERROR_OUT_OF_MEMORY => new GxOutOfMemoryException(message, driverError),
        GX_ERROR_COMPILE => new GxCompileException(message, driverError),
        GX_ERROR_NOT_FOUND => new GxNotFoundException(message, driverError),
        GX_ERROR_MISMATCH => new GxMismatchException(message, driverError),
        GX_ERROR_FAULT => new GxFaultException(message, driverError),
        GX_ERROR_UNSUPPORTED => new GxUnsupportedException(message, driverError),
        GX_ERROR_IO => new GxIOException(message, driverError),
        GX_ERROR_STATE => new GxStateException(message, driverError),
        _ => new GxException((GxStatus)status, message, driverError),
    };

    private static Exception LastOfSizes(int status, string? parameter) => gx_last_error_cause() switch
    {
        GX_CAUSE_SIZES_DIFFER => new ArgumentException(Utf8.Read(gx_last_error())),
        GX_CAUSE_OUT_OF_RANGE => new ArgumentOutOfRangeException(parameter, Utf8.Read(gx_last_error())),
        GX_CAUSE_OVERFLOW => new OverflowException(Utf8.Read(gx_last_error())),
        _ => Last(status),
    };

    private static GxException Last(int status) =>
        From(status, Utf8.Read(gx_last_error()), gx_last_driver_error());
}
