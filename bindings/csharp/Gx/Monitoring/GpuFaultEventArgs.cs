namespace Gx;

/// <summary>What <see cref="GpuContext.Faulted"/> gives.</summary>
public sealed class GpuFaultEventArgs : EventArgs
{
    internal GpuFaultEventArgs(GxFaultException fault) => Fault = fault;

    /// <summary>What happened, and what would make the device work again.</summary>
    public GxFaultException Fault { get; }
}
