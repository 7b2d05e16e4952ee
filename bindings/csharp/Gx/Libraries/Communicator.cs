namespace Gx;

/// <summary>How <see cref="Communicator.AllReduce"/> combines elements.</summary>
public enum ReduceOperation
{
    /// <summary>Adds them.</summary>
    Sum = GX_REDUCE_SUM,

    /// <summary>Multiplies them.</summary>
    Product = GX_REDUCE_PRODUCT,

    /// <summary>Takes the greatest.</summary>
    Max = GX_REDUCE_MAX,

    /// <summary>Takes the least.</summary>
    Min = GX_REDUCE_MIN,

    /// <summary>Adds them, and divides by the number of ranks.</summary>
    Mean = GX_REDUCE_MEAN,
}

/// <summary>One rank of a group of GPUs, in one process or many, which NCCL connects.</summary>
/// <remarks>
/// Every rank makes the same calls in the same order. Each call waits for its work, and throws
/// <see cref="GxIOException"/> if a peer fails or takes too long. The group is then given up.
/// </remarks>
public sealed unsafe class Communicator : IDisposable
{
    private readonly CommunicatorHandle _handle;

    /// <summary>Joins a group, and waits for its other ranks.</summary>
    /// <param name="context">This rank's device.</param>
    /// <param name="id">From <see cref="MakeId"/>. A group of one needs none, and works on any device.</param>
    /// <param name="rank">Counted from 0.</param>
    /// <param name="ranks">How many there are.</param>
    /// <param name="timeout">How long the others have, for this and each later call. By default, a minute.</param>
    public Communicator(GpuContext context, ReadOnlySpan<byte> id, int rank, int ranks, TimeSpan timeout = default)
    {
        if (id.Length is not (0 or GX_COMMUNICATOR_ID_BYTES))
        {
            throw new ArgumentException($"An id has {GX_COMMUNICATOR_ID_BYTES} bytes, not {id.Length}.", nameof(id));
        }

        ulong milliseconds = Require.Unsigned((long)Math.Ceiling(timeout.TotalMilliseconds), nameof(timeout));
        fixed (byte* first = id)
        {
            CheckSizes(gx_communicator_create(
                Require.NotNull(context).Handle,
                first,
                Require.Unsigned(rank),
                Require.Positive(ranks),
                (uint)Math.Min(milliseconds, uint.MaxValue),
                out _handle));
        }
    }

    /// <summary>Makes the id of a new group, for you to pass to its ranks. This process then listens for them.</summary>
    public static byte[] MakeId()
    {
        byte[] id = new byte[GX_COMMUNICATOR_ID_BYTES];
        fixed (byte* first = id)
        {
            Check(gx_communicator_make_id(first));
        }

        return id;
    }

    /// <summary>Gives each rank the inputs of all, combined element by element. The two may be one buffer.</summary>
    public void AllReduce(GpuBuffer input, GpuBuffer result, ReduceOperation operation = default, GpuStream? stream = null)
    {
        gx_buffer from = Buffers.Of(input), to = Buffers.Of(result);
        Buffers.Finish(gx_all_reduce(_handle, &to, &from, (uint)operation, stream?.Handle), input, result);
    }

    /// <summary>Copies the buffer of rank <paramref name="root"/> to those of the others.</summary>
    public void Broadcast(GpuBuffer buffer, int root, GpuStream? stream = null)
    {
        gx_buffer data = Buffers.Of(buffer);
        Buffers.Finish(gx_broadcast(_handle, &data, Require.Unsigned(root), stream?.Handle), buffer);
    }

    /// <summary>Gives each rank the inputs of all, in the order of their ranks.</summary>
    public void AllGather(GpuBuffer input, GpuBuffer result, GpuStream? stream = null)
    {
        gx_buffer from = Buffers.Of(input), to = Buffers.Of(result);
        Buffers.Finish(gx_all_gather(_handle, &to, &from, stream?.Handle), input, result);
    }

    /// <summary>Sends to one rank, and waits for it to receive.</summary>
    public void Send(GpuBuffer sent, int to, GpuStream? stream = null)
    {
        gx_buffer data = Buffers.Of(sent);
        Buffers.Finish(gx_send_receive(_handle, &data, Require.Unsigned(to), null, 0, stream?.Handle), sent);
    }

    /// <summary>Receives from one rank.</summary>
    public void Receive(GpuBuffer received, int from, GpuStream? stream = null)
    {
        gx_buffer data = Buffers.Of(received);
        Buffers.Finish(gx_send_receive(_handle, null, 0, &data, Require.Unsigned(from), stream?.Handle), received);
    }

    /// <summary>Does both at once, for ranks that would otherwise each wait for the other to receive.</summary>
    public void SendReceive(GpuBuffer sent, int to, GpuBuffer received, int from, GpuStream? stream = null)
    {
        gx_buffer outgoing = Buffers.Of(sent), incoming = Buffers.Of(received);
        int status =
            gx_send_receive(_handle, &outgoing, Require.Unsigned(to), &incoming, Require.Unsigned(from), stream?.Handle);
        Buffers.Finish(status, sent, received);
    }

    /// <summary>Leaves the group, without waiting for its other ranks.</summary>
    public void Dispose() => _handle.Dispose();
}
