namespace Gx;

/// <summary>CUDA C++ for an algorithm, and the values that it knows by name. A string converts to one.</summary>
/// <remarks>
/// The text is compiled on first use, and cached. The values are the kernel's arguments, and never its text: a
/// number or a plain struct as itself, and a buffer or an array as a pointer to const.
/// </remarks>
public sealed unsafe class GpuExpression
{
    private readonly (string Name, object Value)[] _values;

    /// <summary>For example, <c>new("x > limit", ("limit", 0.5f))</c>.</summary>
    public GpuExpression(string text, params (string Name, object Value)[] values)
    {
        Text = Require.NotNull(text);
        _values = [.. Require.NotNull(values)];
    }

    /// <summary>The C++.</summary>
    public string Text { get; }

    /// <summary>An expression with no named values.</summary>
    public static implicit operator GpuExpression(string text) => new(text);

    /// <summary>The same with one more named value, for languages whose tuples are not C#'s.</summary>
    public GpuExpression With(string name, object value) => new(Text, [.. _values, (name, value)]);

    /// <inheritdoc/>
    public override string ToString() => Text;

    /// <summary>The expression as the C ABI takes it, pinned until this is disposed.</summary>
    internal sealed class Pinned : IDisposable
    {
        private readonly Scratch _scratch = new();
        private readonly ValueTree _values;

        public Pinned(GpuExpression expression)
        {
            (string Name, object Value)[] values = Require.NotNull(expression)._values;
            _values = new ValueTree([.. values.Select(named => named.Value)]);
            try
            {
                for (int i = 0; i < values.Length; i++)
                {
                    _values.Values[i].name = _scratch.Text(values[i].Name);
                }

                Native = _scratch.Allocate<gx_expression>(1);
                *Native = new gx_expression
                {
                    struct_size = (uint)sizeof(gx_expression),
                    value_count = _values.Count,
                    text = _scratch.Text(expression.Text),
                    values = _values.Values,
                };
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        public gx_expression* Native { get; }

        public void Dispose()
        {
            _values.Dispose();
            _scratch.Dispose();
        }
    }
}
