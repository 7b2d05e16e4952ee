using System.Buffers;
using System.Collections;
using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;

namespace Gx.Marshalling;

/// <summary>How a value of some managed type is shown to the native library.</summary>
internal abstract record HostType
{
    private static readonly ConcurrentDictionary<Type, HostType> s_known = new();

    public static HostType Of(Type type) => s_known.GetOrAdd(type, Classify);

    private static HostType Classify(Type type)
    {
        if (PlainType.Of(type) is { } plain)
        {
            return new Plain(plain);
        }

        if (type.IsArray)
        {
            return ClassifyArray(type);
        }

        if (type == typeof(string))
        {
            return new Unsupported("a string");
        }

        bool isFromDotNet = type.Namespace?.Split('.')[0] == "System" || type.IsSubclassOf(typeof(Delegate));
        return isFromDotNet && !Reflection.IsTuple(type) ? ClassifyBuiltIn(type) : ClassifyRecord(type);
    }

    private static HostType ClassifyArray(Type type)
    {
        if (PlainType.Of(type.GetElementType()!) is { } element)
        {
            return new Contiguous(element, (value, scratch) => Pin((Array)value, scratch));
        }

        return type.GetArrayRank() == 1 ? new Items() : Refuse(type);
    }

#if NET
    [DynamicDependency("_items", typeof(List<>))]
    [DynamicDependency(DynamicallyAccessedMemberTypes.PublicProperties, typeof(ArraySegment<>))]
    [DynamicDependency("Pin", typeof(Memory<>))]
    [DynamicDependency("Length", typeof(Memory<>))]
    [DynamicDependency("Pin", typeof(ReadOnlyMemory<>))]
    [DynamicDependency("Length", typeof(ReadOnlyMemory<>))]
    [UnconditionalSuppressMessage("Trimming", "IL2070", Justification = "The members are kept above.")]
#endif
    private static HostType ClassifyBuiltIn(Type type)
    {
        bool isList = Reflection.IsGeneric(type, typeof(List<>));
        if (!type.IsGenericType || PlainType.Of(type.GetGenericArguments()[0]) is not { } element)
        {
            return isList ? new Items() : Refuse(type);
        }

        if (isList)
        {
            // Binary serialization has frozen this name in every runtime.
            FieldInfo items = type.GetField("_items", BindingFlags.Instance | BindingFlags.NonPublic)!;
            return new Contiguous(element, (list, scratch) =>
                Pin((Array)items.GetValue(list)!, scratch) with { Count = ((ICollection)list).Count });
        }

        if (Reflection.IsGeneric(type, typeof(ArraySegment<>)))
        {
            return Segment(
                element, type.GetProperty("Array")!, type.GetProperty("Offset")!, type.GetProperty("Count")!);
        }

        bool isReadOnly = Reflection.IsGeneric(type, typeof(ReadOnlyMemory<>));
        return isReadOnly || Reflection.IsGeneric(type, typeof(Memory<>))
            ? Memory(element, type.GetMethod("Pin")!, type.GetProperty("Length")!) with { IsReadOnly = isReadOnly }
            : Refuse(type);
    }

    private static Contiguous Segment(PlainType element, PropertyInfo array, PropertyInfo offset, PropertyInfo count) =>
        new(element, (segment, scratch) =>
        {
            long start = array.GetValue(segment) is Array whole ? Pin(whole, scratch).Address : 0;
            long skipped = (long)(int)offset.GetValue(segment)! * element.Size;
            return new Pinned(start + skipped, (int)count.GetValue(segment)!);
        });

    private static unsafe Contiguous Memory(PlainType element, MethodInfo pin, PropertyInfo length) =>
        new(element, (memory, scratch) =>
            new Pinned((long)scratch.Keep((MemoryHandle)pin.Invoke(memory, null)!), (int)length.GetValue(memory)!));

    private static unsafe HostType ClassifyRecord(Type type)
    {
        FieldInfo[] fields = Reflection.FieldsOf(type);
        if (fields.Length == 0)
        {
            return new Unsupported($"a {Reflection.NameOf(type)}, which has no fields or lost them to trimming");
        }

        // The names last as long as this cache, which is the life of the process.
        return new Fields(fields, [.. fields.Select(field => (IntPtr)Utf8.Copy(Reflection.NameOf(field)))]);
    }

    private static unsafe Pinned Pin(Array array, Scratch scratch) => new((long)scratch.Pin(array), array.LongLength);

    private static Unsupported Refuse(Type type) => new($"a value of type {Reflection.NameOf(type)}");

    public readonly record struct Pinned(long Address, long Count);

    /// <summary>A number, or a struct with no references.</summary>
    public sealed record Plain(PlainType Type) : HostType;

    /// <summary>Plain elements that lie side by side, and are used where they are.</summary>
    public sealed record Contiguous(PlainType Element, Func<object, Scratch, Pinned> PinAll, bool IsReadOnly = false)
        : HostType;

    /// <summary>An <see cref="IList"/> whose items are described one by one.</summary>
    public sealed record Items : HostType;

    /// <summary>A class, or a struct with references.</summary>
    public sealed record Fields(FieldInfo[] Members, IntPtr[] Names) : HostType;

    /// <summary>Something that the native library refuses, with its path.</summary>
    public sealed record Unsupported(string What) : HostType;
}
