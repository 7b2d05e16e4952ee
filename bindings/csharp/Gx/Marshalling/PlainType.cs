using System.Reflection;
using System.Runtime.CompilerServices;

namespace Gx.Marshalling;

/// <summary>A number, or a struct with no references, as the native library knows it.</summary>
internal sealed unsafe class PlainType
{
    private static readonly Dictionary<Type, PlainType> s_numbers = new()
    {
        [typeof(bool)] = new(GX_TYPE_BOOL, 1),
        [typeof(sbyte)] = new(GX_TYPE_INT8, 1),
        [typeof(byte)] = new(GX_TYPE_UINT8, 1),
        [typeof(short)] = new(GX_TYPE_INT16, 2),
        [typeof(ushort)] = new(GX_TYPE_UINT16, 2),
        [typeof(char)] = new(GX_TYPE_UINT16, 2),
        [typeof(int)] = new(GX_TYPE_INT32, 4),
        [typeof(uint)] = new(GX_TYPE_UINT32, 4),
        [typeof(long)] = new(GX_TYPE_INT64, 8),
        [typeof(ulong)] = new(GX_TYPE_UINT64, 8),
        [typeof(UIntPtr)] = new(GX_TYPE_UINT64, 8),
        [typeof(float)] = new(GX_TYPE_FLOAT32, 4),
        [typeof(double)] = new(GX_TYPE_FLOAT64, 8),
        [typeof(IntPtr)] = new(GX_TYPE_POINTER, 8),
        [typeof(DevicePointer)] = new(GX_TYPE_POINTER, 8),
    };

    private static readonly TypeCache<PlainType?> s_others = new(Describe);

    private PlainType(uint id, int size, params Member[] members)
    {
        Id = id;
        Size = size;
        Members = members;
    }

    /// <summary>The <c>gx_type</c>.</summary>
    public uint Id { get; }

    public int Size { get; }

    /// <summary>In the order declared. None for a number, a union, or a struct whose fields were trimmed.</summary>
    public Member[] Members { get; }

    /// <summary>The elements, if this is a fixed buffer or an inline array.</summary>
    public Member? InlineArray => Members is [{ Name: null, Length: > 0 } only] ? only : null;

    /// <summary>A struct's field of this type, whose bytes are at <paramref name="data"/>.</summary>
    public gx_value DescribeField(void* data) =>
        InlineArray is { } inline
            ? new gx_value { kind = GX_VALUE_ARRAY, type = inline.Type.Id, data = data, count = (ulong)inline.Length }
            : new gx_value { kind = GX_VALUE_PLAIN, type = Id, data = data };

    /// <summary>Null if the type is not plain.</summary>
    public static PlainType? Of(Type type) =>
        s_numbers.TryGetValue(type, out PlainType? number) ? number : s_others.Of(type);

    private static PlainType? Describe(Type type)
    {
        if (type.IsPointer)
        {
            return Of(typeof(IntPtr));
        }

        if (type.IsEnum)
        {
            return Of(Enum.GetUnderlyingType(type));
        }

        // By name, since the .NET Standard build also runs where there is such a type.
        if (type is { Namespace: "System", Name: "Half" })
        {
            return new PlainType(GX_TYPE_FLOAT16, 2);
        }

        return type.IsValueType && Nullable.GetUnderlyingType(type) is null ? DescribeStruct(type) : null;
    }

    private static PlainType? DescribeStruct(Type type)
    {
        FieldInfo[] fields = Reflection.FieldsOf(type);
        if (fields.Any(field => Of(field.FieldType) is null) || Boxes.HidesReferences(type))
        {
            return null;
        }

        int size = Boxes.SizeOf(type);
        Member[] members = IsInlineArray(type, fields)
            ? [Elements(Of(fields[0].FieldType)!, size)]
            : [.. fields.Select(field => Locate(field, size))];
        uint id = Define(Reflection.NameOf(type), size, members);
        return new PlainType(id, size, Overlap([.. members.OrderBy(member => member.Offset)]) ? [] : members);
    }

    private static bool IsInlineArray(Type type, FieldInfo[] fields) =>
        fields.Length == 1
        && (fields[0].Name == "FixedElementField"
            || type.CustomAttributes.Any(attribute => attribute.AttributeType.Name == "InlineArrayAttribute"));

    private static Member Elements(PlainType element, int size) =>
        new(null, 0, size, element, size / element.Size);

    private static Member Locate(FieldInfo field, int ownerSize)
    {
        PlainType type = Of(field.FieldType)!;
        Member member = type.InlineArray ?? new Member(null, 0, type.Size, type, 0);
        return member with { Name = Reflection.NameOf(field), Offset = OffsetOf(field, ownerSize) };
    }

    // No API gives a managed offset, so this clears the field among set bits and sees where it was.
    private static int OffsetOf(FieldInfo field, int ownerSize)
    {
        object owner = Boxes.Zero(field.DeclaringType!);
        object? zero = field.GetValue(owner);
        fixed (byte* first = &Boxes.FirstByte(owner))
        {
            var bytes = new Span<byte>(first, ownerSize);
            bytes.Fill(byte.MaxValue);
            field.SetValue(owner, zero);
            return bytes.IndexOf((byte)0);
        }
    }

    private static bool Overlap(Member[] members) =>
        members.Zip(members.Skip(1), (one, next) => one.Offset + one.Size > next.Offset).Contains(true);

    private static uint Define(string name, int size, Member[] members)
    {
        using var scratch = new Scratch();
        gx_field* fields = scratch.Allocate<gx_field>(members.Length);
        for (int i = 0; i < members.Length; i++)
        {
            fields[i] = new gx_field
            {
                name = scratch.Text(members[i].Name),
                offset = (ulong)members[i].Offset,
                type = members[i].Type.Id,
                length = (uint)members[i].Length,
            };
        }

        Check(gx_type_define(name, (ulong)size, fields, (uint)members.Length, out uint id));
        return id;
    }

    /// <summary>A field. Its length counts an inline array's elements, and is 0 for one value.</summary>
    public sealed record Member(string? Name, int Offset, int Size, PlainType Type, int Length);
}

/// <summary>Remembers a type's <c>gx_type</c> where a launch finds it with one load.</summary>
internal static class PlainType<T>
{
    // Not set by a static constructor, which would wrap an error and make it permanent.
    private static uint s_id;

    /// <summary><see cref="GX_TYPE_UNKNOWN"/> if the type is not plain.</summary>
    public static uint Id
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => s_id != GX_TYPE_UNKNOWN ? s_id : Find();
    }

    /// <summary>For a buffer's elements, which always need a type.</summary>
    public static uint RequiredId =>
        Id != GX_TYPE_UNKNOWN
            ? Id
            : throw new NotSupportedException(
                $"{Reflection.NameOf(typeof(T))} is or holds a nullable value, which no kernel can read.");

    private static uint Find() => s_id = PlainType.Of(typeof(T))?.Id ?? GX_TYPE_UNKNOWN;
}
