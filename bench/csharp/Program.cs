using Gx.Bench;

// Each library gets a process of its own, since the peers keep their contexts current.
Action? group = args switch
{
    ["gx"] => GxCases.Run,
    ["first-result"] => GxCases.TimeFirstResult,
    ["ilgpu"] => IlgpuCases.Run,
    ["managedcuda"] => ManagedCudaCases.Run,
    ["cpu"] => CpuCases.Run,
    _ => null,
};
if (group is null)
{
    Console.Error.WriteLine("Usage: Gx.Bench gx|first-result|ilgpu|managedcuda|cpu. bench/run.py runs them all.");
    return 2;
}

group();
return 0;
