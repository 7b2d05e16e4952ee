using Microsoft.Extensions.Diagnostics.HealthChecks;

namespace Gx.Service;

/// <summary>Only a restart cures a GPU's fault, and an orchestrator makes one when this fails.</summary>
internal sealed class GpuHealthCheck(GpuContext gpu) : IHealthCheck
{
    public Task<HealthCheckResult> CheckHealthAsync(HealthCheckContext context, CancellationToken cancellationToken) =>
        Task.FromResult(gpu.Fault is { } fault ? HealthCheckResult.Unhealthy(fault.Message) : HealthCheckResult.Healthy());
}
