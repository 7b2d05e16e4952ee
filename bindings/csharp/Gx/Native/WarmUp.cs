#if NET
using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Gx.Native;

/// <summary>Has the runtime compile the way to a first result on another core, while the driver starts.</summary>
/// <remarks>
/// That way is over a hundred small methods, which take several times as long to compile as the work takes. Code
/// compiled ahead of time would lack the half of them that depend on a buffer's element type.
/// </remarks>
internal static unsafe class WarmUp
{
    private const BindingFlags Declared =
        BindingFlags.DeclaredOnly | BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public |
        BindingFlags.NonPublic;

    private static int s_isStarted;

    public static void Start()
    {
        // A thread would keep a plug-in from being unloaded.
        bool helps = RuntimeFeature.IsDynamicCodeCompiled && Environment.ProcessorCount > 1 &&
            !typeof(WarmUp).IsCollectible;
        if (helps && Interlocked.Exchange(ref s_isStarted, 1) == 0)
        {
            new Thread(Run) { IsBackground = true, Name = "gx warm-up" }.UnsafeStart();
        }
    }

    /// <summary>Returns how many methods it has compiled.</summary>
    internal static int CompileAll()
    {
        // These compile the collections that they use.
        using (var scratch = new Scratch())
        {
            scratch.Allocate<byte>(1);
        }

        PlainType.Of(typeof(float));

        int count = Compile(typeof(GpuContext), "get_Handle", "Compile", "CompileFile", "Load", "Synchronize");
        count += Compile(typeof(GpuModule), ".ctor", "get_Item", "Find");
        count += Compile(typeof(Kernel), ".ctor", "get_Handle", "LaunchValues");
        count += Compile(typeof(Grid), ".ctor", "For", "Store", "ToNative", "get_Stream");
        count += Compile(typeof(CompileOptions), "ToNative");
        count += Compile(
            typeof(Abi),
            nameof(gx_module_compile),
            nameof(gx_module_compile_file),
            nameof(gx_module_load),
            nameof(gx_module_get_info),
            nameof(gx_module_get_kernel),
            nameof(gx_kernel_get_info),
            nameof(gx_buffer_alloc),
            nameof(gx_buffer_copy));
        Type[] smallTypes =
        [
            typeof(ModuleHandle), typeof(KernelHandle), typeof(ContextReference), typeof(BufferHandle),
            typeof(KernelSignature), typeof(LayoutCopier), typeof(TypeLayout), typeof(LayoutMember),
            typeof(GpuResource), typeof(GpuBuffer), typeof(Buffers), typeof(MemoryPressure), typeof(Errors),
            typeof(Require), typeof(Arguments), typeof(ValueRoom),
        ];
        count += smallTypes.Sum(type => Compile(type));

        // Generic code is shared by all classes, so any one serves.
        count += CompileGeneric(typeof(GpuBuffer), typeof(Require), "NotNull");
        count += CompileGeneric(typeof(GpuBuffer), typeof(GpuContext), "Filled");
        count += CompileGeneric(typeof(GpuBuffer), typeof(Arguments), "TryDescribe", "KeepAlive");
        return count + CompileFor<float>() + CompileFor<int>() + CompileFor<byte>() + CompileFor<double>();
    }

    private static void Run()
    {
        try
        {
            CompileAll();
        }
        catch (Exception)
        {
            // It only saves time, and an exception on this thread would end the process.
        }
    }

    private static int CompileFor<T>()
        where T : unmanaged
    {
        _ = PlainType<T>.RequiredId;
        HostArrays.Uncleared<T>(1);
        return Compile(typeof(GpuBuffer<T>), ".ctor")
            + Compile(
                typeof(DeviceBuffer<T>),
                ".ctor",
                "get_Length",
                "get_Context",
                "get_Native",
                "get_LiveAddress",
                "CopyFrom",
                "CopyTo",
                "ToArray",
                "Describe")
            + CompileGeneric(typeof(T), typeof(GpuContext), "Allocate", "Upload")
            + CompileGeneric(typeof(T), typeof(Buffers), "Of", "OnHost")
            + CompileGeneric(typeof(T), typeof(Arguments), "TryDescribe", "KeepAlive");
    }

    /// <summary>With no names, all of the type's own methods.</summary>
    private static int Compile(Type owner, params string[] names) =>
        Prepare(Methods(owner, names).Where(method => !method.IsGenericMethod), owner.GenericTypeArguments);

    private static int CompileGeneric(Type argument, Type owner, params string[] names) =>
        Prepare(
            Methods(owner, names).Where(method => method.IsGenericMethod && method.GetGenericArguments().Length == 1),
            [argument]);

    [UnconditionalSuppressMessage("Trimming", "IL2070", Justification = "What was trimmed needs no compiling.")]
    private static IEnumerable<MethodBase> Methods(Type owner, string[] names) =>
        owner.GetMethods(Declared).Concat<MethodBase>(owner.GetConstructors(Declared))
            .Where(method => !method.IsAbstract && (names.Length == 0 || names.Contains(method.Name)));

    private static int Prepare(IEnumerable<MethodBase> methods, Type[] typeArguments)
    {
        var instantiation = new RuntimeTypeHandle[typeArguments.Length];
        for (int i = 0; i < instantiation.Length; i++)
        {
            instantiation[i] = typeArguments[i].TypeHandle;
        }

        int count = 0;
        foreach (MethodBase method in methods)
        {
            RuntimeHelpers.PrepareMethod(method.MethodHandle, instantiation);
            count++;
        }

        return count;
    }
}
#endif
