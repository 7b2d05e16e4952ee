namespace Gx;

public abstract unsafe partial class GpuBuffer<T>
{
    /// <summary>Adds up the elements. Integers wrap round, and structs add field by field.</summary>
    public T Sum(GpuStream? stream = null) => Sum<T>(stream);

    /// <summary>Adds up the elements in a wider type, such as bytes in a long or floats in a double.</summary>
    public TSum Sum<TSum>(GpuStream? stream = null)
        where TSum : unmanaged
    {
        TSum sum = default;
        SumTo(Buffers.OnHost<TSum>(&sum, 1), null, stream);
        return sum;
    }

    /// <summary>Adds up the elements into the one element of <paramref name="sum"/>.</summary>
    public void SumTo(GpuBuffer sum, GpuStream? stream = null) => SumTo(Buffers.Of(sum), sum, stream);

    /// <inheritdoc cref="MinMax"/>
    public T Min(GpuStream? stream = null) => MinMax(stream).Min;

    /// <inheritdoc cref="MinMax"/>
    public T Max(GpuStream? stream = null) => MinMax(stream).Max;

    /// <summary>Compares the numbers, of which there must be some. NaNs count only if there is nothing else.</summary>
    public (T Min, T Max) MinMax(GpuStream? stream = null)
    {
        T* found = stackalloc T[2];
        gx_buffer self = Native, values = Buffers.OnHost<T>(found, 2);
        Finish(gx_find_extremes(&values, null, &self, stream?.Handle));
        return (found[0], found[1]);
    }

    /// <summary>Gives where the least and the greatest number first stand.</summary>
    public (long Min, long Max) IndexOfMinMax(GpuStream? stream = null)
    {
        long* found = stackalloc long[2];
        gx_buffer self = Native, positions = Buffers.OnHost<long>(found, 2);
        Finish(gx_find_extremes(null, &positions, &self, stream?.Handle));
        return (found[0], found[1]);
    }

    /// <summary>Writes the least and the greatest, and their indices. Each buffer has two elements, or is null.</summary>
    public void MinMaxTo(GpuBuffer<T>? values, GpuBuffer<long>? indices, GpuStream? stream = null)
    {
        gx_buffer self = Native, found = values?.Native ?? default, positions = indices?.Native ?? default;
        int status = gx_find_extremes(
            values is null ? null : &found, indices is null ? null : &positions, &self, stream?.Handle);
        Finish(status, values, indices);
    }

    /// <summary>Combines <paramref name="initial"/> and all the elements, in order.</summary>
    /// <remarks>The expression combines <c>a</c> and <c>b</c>, and must be associative.</remarks>
    public T Reduce(string expression, T initial, params (string Name, object Value)[] values) =>
        Reduce(new GpuExpression(expression, values), initial);

    /// <inheritdoc cref="Reduce(string, T, ValueTuple{string, object}[])"/>
    public T Reduce(GpuExpression expression, T initial, GpuStream? stream = null)
    {
        T total = default;
        ReduceTo(Buffers.OnHost<T>(&total, 1), null, expression, initial, stream);
        return total;
    }

    /// <summary>Reduces into the one element of <paramref name="total"/>.</summary>
    public void ReduceTo(GpuBuffer<T> total, GpuExpression expression, T initial, GpuStream? stream = null) =>
        ReduceTo(Buffers.Of(total), total, expression, initial, stream);

    /// <summary>Counts the numbers from <paramref name="from"/>, up to but without <paramref name="to"/>, in equal bins.</summary>
    public DeviceBuffer<long> Histogram(int bins, double from, double to, GpuStream? stream = null) =>
        NewResult<long>(Require.Unsigned(bins), counts => HistogramTo(counts, from, to, stream));

    /// <summary>Makes a histogram with as many bins as <paramref name="counts"/> has.</summary>
    public void HistogramTo(GpuBuffer<long> counts, double from, double to, GpuStream? stream = null)
    {
        gx_buffer self = Native, bins = Buffers.Of(counts);
        Finish(gx_histogram(&bins, &self, from, to, stream?.Handle), counts);
    }

    private void SumTo(gx_buffer sum, GpuBuffer? owner, GpuStream? stream)
    {
        gx_buffer self = Native;
        Finish(gx_sum(&sum, &self, stream?.Handle), owner);
    }

    private void ReduceTo(gx_buffer total, GpuBuffer? owner, GpuExpression expression, T initial, GpuStream? stream)
    {
        gx_buffer self = Native;
        using var pinned = new GpuExpression.Pinned(expression);
        Finish(gx_reduce(&total, &self, pinned.Native, &initial, stream?.Handle), owner);
    }
}
