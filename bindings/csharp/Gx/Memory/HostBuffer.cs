using System.Buffers;

namespace Gx;

/// <summary>How host memory is shared with the device.</summary>
public enum HostMemoryKind
{
    /// <summary>Copies from and to it run at the bus's speed.</summary>
    Pinned = GX_HOST_PINNED,

    /// <summary>Pinned, and meant for kernels to use in place.</summary>
    Mapped = GX_HOST_MAPPED,

    /// <summary>Moves between host and device as each touches it.</summary>
    Managed = GX_HOST_MANAGED,
}

/// <summary>Host memory that the device reaches directly. A kernel takes it for a <c>T*</c>.</summary>
/// <remarks>
/// Disposing it waits for the work that uses it, and its spans must not be used afterwards. As the collector
/// cannot see those spans, one that is never disposed lasts as long as its <see cref="GpuContext"/> object.
/// </remarks>
public sealed unsafe class HostBuffer<T> : GpuBuffer<T>
    where T : unmanaged
{
    private readonly GpuContext _context;
    private readonly HostMemoryHandle _handle;
    private readonly void* _host;
    private readonly ulong _device;
    private readonly uint _elementType = PlainType<T>.RequiredId;
    private readonly Manager _manager;
    private MemoryHandle _pin;

    internal HostBuffer(GpuContext context, HostMemoryHandle handle, long length, MemoryHandle pin)
    {
        void* host;
        Check(gx_host_get_addresses(handle, &host, out _device));
        _host = host;
        _context = context;
        _handle = handle;
        _pin = pin;
        _manager = new Manager(this);
        Length = length;
        context.KeepAlive(this);
    }

    /// <summary>The number of elements.</summary>
    public long Length { get; }

    /// <summary>The elements.</summary>
    public Span<T> Span => new((void*)HostAddress, Require.ArrayLength(Length));

    /// <summary>The elements, for asynchronous code.</summary>
    public Memory<T> Memory => _manager.Memory;

    /// <summary>Where the host finds the first element.</summary>
    public nint HostAddress
    {
        get
        {
            _handle.ThrowIfClosed();
            return (nint)_host;
        }
    }

    /// <summary>Where kernels find the first element.</summary>
    public DevicePointer Address
    {
        get
        {
            _handle.ThrowIfClosed();
            return new DevicePointer(_device);
        }
    }

    internal gx_buffer OnHost => Buffers.OnHost<T>((void*)HostAddress, Length);

    internal override ContextHandle Context => _context.Handle;

    internal override gx_buffer Native => OnHost with { context = GxHandle.ValueOf(Context), address = _device };

    internal override void Describe(out gx_value value) =>
        Arguments.DescribeDevice(Address.Value, _elementType, Length, out value);

    private protected override void Release()
    {
        lock (_manager)
        {
            _handle.Dispose();
            _pin.Dispose();
        }

        _context.Forget(this);
    }

    private sealed class Manager(HostBuffer<T> buffer) : MemoryManager<T>
    {
        public override Span<T> GetSpan() => buffer.Span;

        public override MemoryHandle Pin(int elementIndex = 0) =>
            new((T*)buffer.HostAddress + elementIndex, pinnable: this);

        public override void Unpin()
        {
            // The memory never moves, and releasing it waits for the copies that pinned it.
        }

        protected override void Dispose(bool disposing) => buffer.Dispose();
    }
}
