using Gx.Bench;

// Each library gets a process of its own, since the peers keep their contexts current.
Action? group = args switch
{
    ["gx"] => GxCases.Run,
    ["first-result"] => GxCases.TimeFirstResult,
    ["ilgpu"] => IlgpuCases.Run,
    ["managedcuda"] => ManagedCudaCases.Run,
    ["ilgpu-first-result"] => IlgpuCases.TimeFirstResult,
    ["managedcuda-first-result"] => ManagedCudaCases.TimeFirstResult,
    ["algorithms"] => AlgorithmCases.RunGx,
    ["ilgpu-algorithms"] => AlgorithmCases.RunIlgpu,
    ["cpu"] => CpuCases.Run,
    _ => null,
};
if (group is null)
{
    Console.Error.WriteLine("Usage: Gx.Bench GROUP. bench/run.py names the groups, and runs them all.");
    return 2;
}

group();
return 0;
