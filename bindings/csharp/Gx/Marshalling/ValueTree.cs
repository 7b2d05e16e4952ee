using System.Collections;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Gx.Marshalling;

/// <summary>The user's objects as a tree of <c>gx_value</c>, pinned until this is disposed.</summary>
internal sealed unsafe class ValueTree : IDisposable
{
    private readonly Scratch _scratch = new();

    // Each object is described once, so that shared objects stay one and cycles end.
    // Holding them here also keeps buffers from being finalized during the call.
    private readonly Dictionary<object, gx_value> _described = new(ByIdentity.Instance);

    // A queue and not recursion, so that no depth of nesting overflows the stack.
    private readonly Queue<(Place Place, HostType Type, gx_value Value)> _unfilled = new();

    private readonly List<(Place Place, IntPtr Copy, int Size)> _plainCopies = [];
    private (Type? Managed, HostType Host) _latest;

    /// <summary>A null array stands for one null argument, which is how C# passes that.</summary>
    public ValueTree(object?[]? arguments)
    {
        arguments ??= [null];
        Count = (uint)arguments.Length;
        try
        {
            Values = _scratch.Allocate<gx_value>(arguments.Length);
            for (int i = 0; i < arguments.Length; i++)
            {
                Values[i] = Describe(arguments[i], null, null, 0);
            }

            while (_unfilled.Count > 0)
            {
                (Place place, HostType type, gx_value value) = _unfilled.Dequeue();
                Fill(place, type, (gx_value*)value.data, (int)value.count);
            }
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    public gx_value* Values { get; }

    public uint Count { get; }

    /// <summary>The buffers, textures and the like among the values.</summary>
    public IEnumerable<GpuResource> Resources => _described.Keys.OfType<GpuResource>();

    /// <summary>Stores the plain fields that the library changed. It writes arrays in place.</summary>
    public void WriteBack()
    {
        foreach ((Place place, IntPtr copy, int size) in _plainCopies)
        {
            var latest = new ReadOnlySpan<byte>((void*)copy, size);
            fixed (byte* first = &Boxes.FirstByte(place.Value))
            {
                var boxed = new Span<byte>(first, size);
                if (!latest.SequenceEqual(boxed))
                {
                    latest.CopyTo(boxed);
                    place.Store();
                }
            }
        }
    }

    public void Dispose() => _scratch.Dispose();

    private gx_value Describe(object? value, Place? owner, FieldInfo? field, int index)
    {
        if (value is null)
        {
            return default;
        }

        if (value is Pointer)
        {
            return new gx_value { kind = GX_VALUE_PLAIN, type = GX_TYPE_POINTER, bits = (ulong)Pointer.Unbox(value) };
        }

        if (value is IHostVariable variable)
        {
            value = variable.Cell;
        }

        // The library knows a shared array by its address, so thousands of rows need no remembering here.
        if (value is Array && TypeOf(value) is HostType.Contiguous array)
        {
            return DescribeArray(value, array);
        }

        if (value is ValueType)
        {
            return DescribeNew(new Place(value, owner, field, index));
        }

        if (!_described.TryGetValue(value, out gx_value described))
        {
            described = DescribeNew(new Place(value, owner, field, index));
            _described.Add(value, described);
        }

        return described;
    }

    // Neighbours mostly have one type.
    private HostType TypeOf(object value)
    {
        Type type = value.GetType();
        if (type != _latest.Managed)
        {
            _latest = (type, HostType.Of(type));
        }

        return _latest.Host;
    }

    private gx_value DescribeNew(Place place)
    {
        if (place.Value is GpuResource resource)
        {
            resource.Describe(out gx_value value);
            return value;
        }

        return TypeOf(place.Value) switch
        {
            HostType.Plain plain => DescribePlain(place, plain.Type),
            HostType.Contiguous array => DescribeArray(place.Value, array),
            HostType.Items items => Defer(GX_VALUE_LIST, place, items, ((IList)place.Value).Count),
            HostType.Fields fields => Defer(GX_VALUE_RECORD, place, fields, fields.Members.Length),
            var other => new gx_value
            {
                kind = GX_VALUE_UNSUPPORTED,
                data = _scratch.Text(((HostType.Unsupported)other).What),
            },
        };
    }

    private gx_value DescribePlain(Place place, PlainType type)
    {
        byte* copy = _scratch.Allocate<byte>(type.Size);
        Unsafe.CopyBlockUnaligned(ref *copy, ref Boxes.FirstByte(place.Value), (uint)type.Size);
        _plainCopies.Add((place, (IntPtr)copy, type.Size));
        return place.Field is not null
            ? type.DescribeField(copy)
            : new gx_value { kind = GX_VALUE_PLAIN, type = type.Id, data = copy };
    }

    private gx_value DescribeArray(object value, HostType.Contiguous type)
    {
        HostType.Pinned pinned = type.PinAll(value, _scratch);
        return new gx_value
        {
            kind = GX_VALUE_ARRAY,
            type = type.Element.Id,
            data = (void*)pinned.Address,
            count = (ulong)pinned.Count,
            flags = type.IsReadOnly ? GX_VALUE_READ_ONLY : 0u,
        };
    }

    private gx_value Defer(uint kind, Place place, HostType type, int count)
    {
        var value = new gx_value { kind = kind, data = _scratch.Allocate<gx_value>(count), count = (ulong)count };
        _unfilled.Enqueue((place, type, value));
        return value;
    }

    private void Fill(Place place, HostType type, gx_value* children, int count)
    {
        for (int i = 0; i < count; i++)
        {
            if (type is HostType.Fields fields)
            {
                children[i] = Describe(fields.Members[i].GetValue(place.Value), place, fields.Members[i], 0);
                children[i].name = (byte*)fields.Names[i];
            }
            else
            {
                children[i] = Describe(((IList)place.Value)[i], place, null, i);
            }
        }
    }

    /// <summary>A value, and the field or the item of its owner that it was read from.</summary>
    private sealed record Place(object Value, Place? Owner, FieldInfo? Field, int Index)
    {
        /// <summary>Reading a struct copies it, so a change is stored in each owner up to an object.</summary>
        public void Store()
        {
            for (Place place = this; place is { Value: ValueType, Owner: { } owner }; place = owner)
            {
                if (place.Field is not null)
                {
                    place.Field.SetValue(owner.Value, place.Value);
                }
                else
                {
                    ((IList)owner.Value)[place.Index] = place.Value;
                }
            }
        }
    }

    private sealed class ByIdentity : IEqualityComparer<object>
    {
        public static readonly ByIdentity Instance = new();

        public new bool Equals(object? left, object? right) => ReferenceEquals(left, right);

        public int GetHashCode(object value) => RuntimeHelpers.GetHashCode(value);
    }
}
