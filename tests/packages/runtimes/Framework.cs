#if NETFRAMEWORK
using System.Runtime.InteropServices;

namespace Gx.RuntimeTests;

/// <summary>What only .NET Framework has or lacks, as far as Mono can show it.</summary>
internal static class Framework
{
    /// <summary>Mono pins any array. This refuses more than .NET Framework does: all but primitives.</summary>
    public static void RefusePins()
    {
        Func<Array, GCHandle> allocate = array => array.GetType().GetElementType().IsPrimitive
            ? GCHandle.Alloc(array, GCHandleType.Pinned)
            : throw new ArgumentException("Object contains non-primitive or non-blittable data.");
        typeof(GpuContext).Assembly.GetType("Gx.Native.Pins").GetProperty("AllocateHandle").SetValue(null, allocate);
    }

    /// <summary>Whether a warning stays away from the handler of a domain that has gone.</summary>
    public static bool WarnsAfterUnloading()
    {
        AppDomain domain = AppDomain.CreateDomain("plug-in");
        domain.DoCallBack(WorkAsPlugIn);
        AppDomain.Unload(domain);
        using var gpu = GpuContext.Create();
        using var module = gpu.Compile("__device__ int lonely;");
        return module.Kernels.Count == 0;
    }

    // It awaits nothing: Mono cannot unload a domain that a native thread has called into.
    private static void WorkAsPlugIn()
    {
        GxLibrary.SetWarningHandler(_ => Environment.Exit(1));
        _ = GpuContext.Create().Upload([7]);
    }
}
#endif
