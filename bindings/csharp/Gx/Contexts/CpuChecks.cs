namespace Gx;

/// <summary>What the CPU device can look for in kernels.</summary>
[Flags]
public enum CpuChecks
{
    /// <summary>Only what it always reports, such as an access outside every allocation.</summary>
    None = 0,

    /// <summary>Races between threads, in shared and global memory.</summary>
    Races = GX_CPU_CHECK_RACES,

    /// <summary>Races within a warp on <c>volatile</c> memory, as in code from before <c>__syncwarp</c>.</summary>
    WarpSynchronous = GX_CPU_CHECK_WARP_SYNCHRONOUS,

    /// <summary>Memory that was never written deciding a branch, an address or a result.</summary>
    Unset = GX_CPU_CHECK_UNSET,

    /// <summary>Work on the same bytes, on two streams that nothing orders.</summary>
    Streams = GX_CPU_CHECK_STREAMS,

    /// <summary>Accesses past a slice, or past one array of a run or a mirror.</summary>
    Overruns = GX_CPU_CHECK_OVERRUNS,

    /// <summary>Misused barriers and warp masks.</summary>
    Barriers = GX_CPU_CHECK_BARRIERS,

    /// <summary>Every check.</summary>
    All = GX_CPU_CHECK_ALL,
}
