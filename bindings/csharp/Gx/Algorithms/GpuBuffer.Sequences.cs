namespace Gx;

// Scans, selections and sorts.
public abstract unsafe partial class GpuBuffer<T>
{
    /// <summary>Gives the running sums, each of which includes its own element.</summary>
    public DeviceBuffer<T> Scan(GpuStream? stream = null) =>
        NewResult<T>(ElementCount, totals => ScanTo(totals, stream: stream));

    /// <summary>Gives running totals, by an associative expression of <c>a</c> and <c>b</c>.</summary>
    public DeviceBuffer<T> Scan(GpuExpression expression, GpuStream? stream = null) =>
        NewResult<T>(ElementCount, totals => ScanTo(totals, Require.NotNull(expression), stream: stream));

    /// <summary>Gives running sums that start at <paramref name="initial"/>, and leave out their own element.</summary>
    public DeviceBuffer<T> ExclusiveScan(T initial = default, GpuStream? stream = null) =>
        NewResult<T>(ElementCount, totals => ScanTo(totals, null, initial, stream));

    /// <summary>Writes running totals.</summary>
    /// <param name="totals">It may be this buffer.</param>
    /// <param name="expression">Of <c>a</c> and <c>b</c>, or null for sums.</param>
    /// <param name="initial">If there is one, the totals start there, and leave out their own element.</param>
    /// <param name="stream">Null for the default stream.</param>
    public void ScanTo(GpuBuffer<T> totals, GpuExpression? expression = null, T? initial = null, GpuStream? stream = null)
    {
        gx_buffer self = Native, result = Buffers.Of(totals);
        T first = initial.GetValueOrDefault();
        using GpuExpression.Pinned? pinned = expression is null ? null : new(expression);
        int status = gx_scan(
            &result, &self, pinned is null ? null : pinned.Native, initial is null ? null : &first, stream?.Handle);
        Finish(status, totals);
    }

    /// <summary>Gives the elements <c>x</c>, at <c>i</c>, for which the expression holds, in order.</summary>
    /// <remarks>It waits, to learn how many they are.</remarks>
    public DeviceBuffer<T> Where(string condition, params (string Name, object Value)[] values) =>
        Where(new GpuExpression(condition, values));

    /// <inheritdoc cref="Where(string, ValueTuple{string, object}[])"/>
    public DeviceBuffer<T> Where(GpuExpression condition, GpuStream? stream = null)
    {
        gx_buffer self = Native, made = Buffers.Blank;
        using var pinned = new GpuExpression.Pinned(condition);
        int status = gx_select_alloc(&self, pinned.Native, stream?.Handle, &made);
        Finish(CollectedAfter(status) ? gx_select_alloc(&self, pinned.Native, stream?.Handle, &made) : status);
        long length = (long)made.length;
        return new DeviceBuffer<T>(BufferHandle.Own(Context, made.address, length * sizeof(T)), length);
    }

    /// <summary>Selects without waiting.</summary>
    /// <param name="selected">It must have room for all the elements.</param>
    /// <param name="count">Its one element gets their number.</param>
    /// <param name="condition">Of <c>x</c> and <c>i</c>.</param>
    /// <param name="stream">Null for the default stream.</param>
    public void WhereTo(GpuBuffer<T> selected, GpuBuffer<long> count, GpuExpression condition, GpuStream? stream = null)
    {
        gx_buffer self = Native, result = Buffers.Of(selected), number = Buffers.Of(count);
        using var pinned = new GpuExpression.Pinned(condition);
        Finish(gx_select(&result, &number, &self, pinned.Native, stream?.Handle), selected, count);
    }

    /// <summary>Sorts in place. Structs compare field by field.</summary>
    public void Sort(GpuStream? stream = null) => Sort(null, 0, stream);

    /// <summary>Sorts in place, and moves the values with their keys. Equal keys keep their order.</summary>
    public void Sort(GpuBuffer values, GpuStream? stream = null) => Sort(Require.NotNull(values), 0, stream);

    /// <inheritdoc cref="Sort(GpuStream?)"/>
    public void SortDescending(GpuStream? stream = null) => Sort(null, GX_SORT_DESCENDING, stream);

    /// <inheritdoc cref="Sort(GpuBuffer, GpuStream?)"/>
    public void SortDescending(GpuBuffer values, GpuStream? stream = null) =>
        Sort(Require.NotNull(values), GX_SORT_DESCENDING, stream);

    private void Sort(GpuBuffer? values, uint flags, GpuStream? stream)
    {
        gx_buffer self = Native, moved = values?.Native ?? default;
        Finish(gx_sort(&self, values is null ? null : &moved, flags, stream?.Handle), values);
    }
}
