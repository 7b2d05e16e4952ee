using System.Reflection;
using System.Runtime.CompilerServices;

namespace Gx.Marshalling;

/// <summary>Where the fields lie in a struct that holds buffers, so that a launch reads them in place.</summary>
internal sealed unsafe class StructShape
{
    private readonly Field[] _fields;

    private StructShape(Field[] fields) => _fields = fields;

    /// <summary>
    /// Null unless the struct holds only plain values, resources and other such structs. <paramref name="zero"/> is
    /// a box of its default value, which this uses up.
    /// </summary>
    public static StructShape? Of(object zero, int size) => new Survey(zero, size).Finish();

    /// <summary>
    /// The values point into the struct, so that must be on the stack. Returns false if there is too little room.
    /// </summary>
    public bool TryDescribe(ref byte first, gx_value* value, ref ValueRoom room)
    {
        gx_value* children = room.Take(_fields.Length);
        *value = new gx_value { kind = GX_VALUE_RECORD, data = children, count = (ulong)_fields.Length };
        if (children is null)
        {
            return false;
        }

        foreach (Field field in _fields)
        {
            gx_value* child = children++;
            ref byte place = ref Unsafe.Add(ref first, field.Offset);
            if (field.Plain is { } plain)
            {
                *child = plain.DescribeField(Unsafe.AsPointer(ref place));
            }
            else if (field.Nested is not { } nested)
            {
                Arguments.TryDescribeObject(Unsafe.As<byte, object?>(ref place), child);
            }
            else if (!nested.TryDescribe(ref first, child, ref room))
            {
                return false;
            }

            child->name = (byte*)field.Name;
        }

        return true;
    }

    /// <summary>A plain value, a nested struct or else a resource. Offsets count from the outermost struct.</summary>
    private sealed record Field(IntPtr Name, int Offset = 0, PlainType? Plain = null, StructShape? Nested = null);

    /// <summary>No API gives a managed offset, so this marks a box and sees where each field shows the mark.</summary>
    private sealed class Survey(object box, int size)
    {
        private const int Slot = sizeof(long);

        private readonly Dictionary<string, int> _references = [];

        public StructShape? Finish() => FindReferences(box.GetType(), []) ? ShapeOf(box.GetType(), []) : null;

        private static string KeyOf(FieldInfo[] path) => string.Join(" ", path.Select(field => field.Name));

        private static HostType.Fields? FieldsOf(Type type) => type.IsValueType ? HostType.Of(type) as HostType.Fields : null;

        // These come first, since other marks must keep out of their slots, where the collector would follow them.
        private bool FindReferences(Type type, FieldInfo[] path)
        {
            if (PlainType.Of(type) is not null)
            {
                return true;
            }

            if (typeof(GpuResource).IsAssignableFrom(type))
            {
                return (_references[KeyOf(path)] = OffsetOfReference(path)) >= 0;
            }

            return FieldsOf(type) is { } fields &&
                fields.Members.All(member => FindReferences(member.FieldType, [.. path, member]));
        }

        private StructShape? ShapeOf(Type type, FieldInfo[] path)
        {
            HostType.Fields members = FieldsOf(type)!;
            var fields = new List<Field>();
            for (int i = 0; i < members.Members.Length; i++)
            {
                if (Locate(members.Names[i], [.. path, members.Members[i]]) is not { } field)
                {
                    return null;
                }

                fields.Add(field);
            }

            return new StructShape([.. fields]);
        }

        private Field? Locate(IntPtr name, FieldInfo[] path)
        {
            Type type = path[path.Length - 1].FieldType;
            if (PlainType.Of(type) is { } plain)
            {
                return OffsetOfPlain(path, plain.Size) is >= 0 and int offset ? new Field(name, offset, plain) : null;
            }

            if (_references.TryGetValue(KeyOf(path), out int slot))
            {
                return new Field(name, slot);
            }

            return ShapeOf(type, path) is { } nested ? new Field(name, Nested: nested) : null;
        }

        private int OffsetOfReference(FieldInfo[] path)
        {
            for (int offset = 0; offset + Slot <= size; offset += Slot)
            {
                ref object? slot = ref Unsafe.As<byte, object?>(ref Unsafe.Add(ref Boxes.FirstByte(box), offset));
                slot = this;
                bool isThere = Read(path) is not null;
                slot = null;
                if (isThere)
                {
                    return offset;
                }
            }

            return -1;
        }

        private int OffsetOfPlain(FieldInfo[] path, int length)
        {
            object? zero = Read(path);
            int[] bytes = [.. Enumerable.Range(0, size).Where(at => !_references.ContainsValue(at / Slot * Slot))];
            Array.ForEach(bytes, at => ByteAt(at) = byte.MaxValue);
            Write(box, path, zero);
            int[] cleared = Array.FindAll(bytes, at => ByteAt(at) == 0);
            Array.ForEach(bytes, at => ByteAt(at) = 0);
            return cleared.Length == length ? cleared[0] : -1;
        }

        private ref byte ByteAt(int offset) => ref Unsafe.Add(ref Boxes.FirstByte(box), offset);

        private object? Read(FieldInfo[] path) => path.Aggregate((object?)box, (owner, field) => field.GetValue(owner));

        // Reading a nested struct copies it, so the change is stored in each owner in turn.
        private static void Write(object owner, FieldInfo[] path, object? value)
        {
            if (path.Length > 1)
            {
                object inner = path[0].GetValue(owner)!;
                Write(inner, [.. path.Skip(1)], value);
                value = inner;
            }

            path[0].SetValue(owner, value);
        }
    }
}

/// <summary>Remembers a struct's shape where a launch finds it with one load.</summary>
internal static class StructShape<T>
{
    // Not set by a static constructor, which would wrap an error and make it permanent.
    private static StructShape? s_shape;
    private static volatile bool s_isSurveyed;

    /// <summary>For a value type that is not plain.</summary>
    public static StructShape? Value
    {
        get
        {
            if (!s_isSurveyed)
            {
                // A nullable value has no box of its own.
                s_shape = default(T) is { } zero ? StructShape.Of(zero, Unsafe.SizeOf<T>()) : null;
                s_isSurveyed = true;
            }

            return s_shape;
        }
    }
}
