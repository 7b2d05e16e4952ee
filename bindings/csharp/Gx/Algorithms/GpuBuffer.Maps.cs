namespace Gx;

public abstract unsafe partial class GpuBuffer<T>
{
    /// <summary>Gives the expression of each element <c>x</c> and its index <c>i</c>.</summary>
    public DeviceBuffer<TResult> Map<TResult>(string expression, params (string Name, object Value)[] values)
        where TResult : unmanaged => Map<TResult>(new GpuExpression(expression, values));

    /// <inheritdoc cref="Map{TResult}(string, ValueTuple{string, object}[])"/>
    public DeviceBuffer<TResult> Map<TResult>(GpuExpression expression, GpuStream? stream = null)
        where TResult : unmanaged =>
        NewResult<TResult>(ElementCount, result => result.MapFrom(expression, [this], stream));

    /// <summary>Gives the expression of each element <c>x</c>, the other buffer's <c>y</c>, and <c>i</c>.</summary>
    public DeviceBuffer<TResult> Map<TResult>(GpuExpression expression, GpuBuffer y, GpuStream? stream = null)
        where TResult : unmanaged =>
        NewResult<TResult>(ElementCount, result => result.MapFrom(expression, [this, y], stream));

    /// <summary>Sets each element to the expression of its index <c>i</c>, and of the inputs' elements.</summary>
    /// <param name="expression">It knows those as <c>x</c>, <c>y</c>, <c>z</c> and <c>w</c>.</param>
    /// <param name="inputs">Up to four, of which this buffer may be one.</param>
    /// <param name="stream">Null for the default stream.</param>
    public void MapFrom(GpuExpression expression, GpuBuffer[] inputs, GpuStream? stream = null)
    {
        gx_buffer result = Native;
        gx_buffer[] sources = [.. Require.NotNull(inputs).Select(input => Require.NotNull(input).Native)];
        using var pinned = new GpuExpression.Pinned(expression);
        fixed (gx_buffer* first = sources)
        {
            Finish(gx_map(&result, first, (uint)sources.Length, pinned.Native, stream?.Handle), inputs);
        }
    }

    /// <summary>Fills with random numbers from <paramref name="from"/>, up to but without <paramref name="to"/>.</summary>
    /// <remarks>An element depends only on the seed, its index and its type.</remarks>
    public void FillUniform(long seed, double from = 0, double to = 1, GpuStream? stream = null)
    {
        gx_buffer self = Native;
        Finish(gx_fill_uniform(&self, unchecked((ulong)seed), from, to, stream?.Handle));
    }

    /// <summary>Fills with random floats of a normal distribution.</summary>
    /// <inheritdoc cref="FillUniform" path="/remarks"/>
    public void FillNormal(long seed, double mean = 0, double deviation = 1, GpuStream? stream = null)
    {
        gx_buffer self = Native;
        Finish(gx_fill_normal(&self, unchecked((ulong)seed), mean, deviation, stream?.Handle));
    }
}
