namespace Gx;

/// <summary>How much is known of a kernel's parameters, and so how much is checked.</summary>
public enum SignatureLevel
{
    /// <summary>Nothing: a cubin, under a driver before CUDA 12.4.</summary>
    None = GX_SIGNATURE_NONE,

    /// <summary>Count, offsets and sizes, from a cubin.</summary>
    Sizes = GX_SIGNATURE_SIZES,

    /// <summary>Also integer against float, from PTX.</summary>
    Kinds = GX_SIGNATURE_KINDS,

    /// <summary>Names, types and layouts, from source or a .gxm file.</summary>
    Full = GX_SIGNATURE_FULL,
}

/// <summary>A kernel's name and parameters. It is a copy, which outlives the module.</summary>
public sealed unsafe class KernelSignature
{
    private readonly string _text;

    internal KernelSignature(in gx_signature signature)
    {
        _text = Utf8.Read(signature.text);
        Name = Utf8.Read(signature.name);
        Symbol = Utf8.Read(signature.symbol);
        Level = (SignatureLevel)signature.level;
        Parameters = new LayoutCopier().CopyAll(signature.parameters, signature.parameter_count);
    }

    /// <summary>As in C++, with namespaces and template arguments.</summary>
    public string Name { get; }

    /// <summary>The name that the driver knows.</summary>
    public string Symbol { get; }

    /// <summary>How much is known.</summary>
    public SignatureLevel Level { get; }

    /// <summary>The parameters, in order.</summary>
    public IReadOnlyList<LayoutMember> Parameters { get; }

    /// <summary>Such as "saxpy(int n, float a, const float* x, float* y)".</summary>
    public override string ToString() => _text;

    internal static KernelSignature[] ListOf(in gx_module_info module)
    {
        var signatures = new KernelSignature[module.kernel_count];
        for (int i = 0; i < signatures.Length; i++)
        {
            signatures[i] = new KernelSignature(*module.kernels[i]);
        }

        return signatures;
    }
}
