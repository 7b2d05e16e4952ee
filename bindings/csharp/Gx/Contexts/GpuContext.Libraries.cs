namespace Gx;

public sealed unsafe partial class GpuContext
{
    /// <summary>Matrix products and their like.</summary>
    public GpuBlas Blas => new(this);

    /// <summary>Fourier transforms.</summary>
    public GpuFft Fft => new(this);

    /// <summary>Takes over a tensor, with no copy. If this throws, the tensor is still yours.</summary>
    /// <param name="managed">A <c>DLManagedTensorVersioned*</c>.</param>
    /// <param name="nativeStream">The <c>CUstream</c> on which its data is made. 0 is CUDA's default stream.</param>
    /// <param name="versioned">False for a <c>DLManagedTensor*</c>.</param>
    public DLPackTensor<T> FromDLPack<T>(nint managed, nint nativeStream = 0, bool versioned = true)
        where T : unmanaged
    {
        uint flags = versioned ? 0u : GX_DLPACK_UNVERSIONED;
        Check(gx_dlpack_import(
            Handle, (void*)managed, PlainType<T>.RequiredId, (void*)nativeStream, flags, out TensorHandle tensor));
        return new DLPackTensor<T>(Handle, tensor);
    }

    internal StreamHandle HandleOf(GpuStream? stream) => (stream ?? DefaultStream).Handle;
}
