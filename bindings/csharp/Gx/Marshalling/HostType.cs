using System.Buffers;
using System.Collections;
using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Reflection;

namespace Gx.Marshalling;

/// <summary>How a value of some managed type is shown to the native library.</summary>
internal abstract record HostType
{
    private static readonly TypeCache<HostType> s_known = new(Classify);
    private static readonly ConcurrentDictionary<string, IntPtr> s_fieldNames = new();

    public static HostType Of(Type type) => s_known.Of(type);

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
            ? Memory(element, Pinner(type), type.GetProperty("Length")!) with { IsReadOnly = isReadOnly }
            : Refuse(type);
    }

    private static Contiguous Segment(PlainType element, PropertyInfo array, PropertyInfo offset, PropertyInfo count) =>
        new(element, (segment, scratch) =>
        {
            long start = array.GetValue(segment) is Array whole ? Pin(whole, scratch).Address : 0;
            long skipped = (long)(int)offset.GetValue(segment)! * element.Size;
            return new Pinned(start + skipped, (int)count.GetValue(segment)!);
        });

    private static unsafe Contiguous Memory(PlainType element, Func<object, object?> pin, PropertyInfo length) =>
        new(element, (memory, scratch) =>
            new Pinned((long)scratch.Keep((MemoryHandle)pin(memory)!), (int)length.GetValue(memory)!));

#if NET
    // Native AOT cannot instantiate Pins.Of here, and these runtimes pin any array.
    [UnconditionalSuppressMessage("Trimming", "IL2070", Justification = "ClassifyBuiltIn keeps the method.")]
    private static Func<object, object?> Pinner(Type memoryType)
    {
        MethodInfo pin = memoryType.GetMethod("Pin")!;
        return memory => pin.Invoke(memory, null);
    }
#else
    private static Func<object, object?> Pinner(Type memoryType)
    {
        MethodInfo pin = typeof(HostType).GetMethod(nameof(PinBoxed), BindingFlags.Static | BindingFlags.NonPublic)!
            .MakeGenericMethod(memoryType.GenericTypeArguments);
        return memory => pin.Invoke(null, [memory]);
    }

    private static MemoryHandle PinBoxed<T>(object memory) =>
        Pins.Of<T>(memory is Memory<T> writable ? writable : (ReadOnlyMemory<T>)memory);
#endif

    private static HostType ClassifyRecord(Type type)
    {
        FieldInfo[] fields = Reflection.FieldsOf(type);
        if (fields.Length == 0)
        {
            return new Unsupported($"a {Reflection.NameOf(type)}, which has no fields or lost them to trimming");
        }

        return new Fields(fields, [.. fields.Select(field => LastingCopy(Reflection.NameOf(field)))]);
    }

    private static unsafe IntPtr LastingCopy(string? name) =>
        name is null ? default : s_fieldNames.GetOrAdd(name, text => (IntPtr)Utf8.Copy(text));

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
