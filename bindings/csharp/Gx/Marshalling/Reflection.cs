using System.Diagnostics.CodeAnalysis;
using System.Reflection;

namespace Gx.Marshalling;

/// <summary>The fields of the user's types, and their names as the user wrote them.</summary>
internal static class Reflection
{
    private const BindingFlags OwnFields =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    /// <summary>Every instance field, a base class's first.</summary>
#if NET
    [UnconditionalSuppressMessage("Trimming", "IL2070", Justification =
        "The package's source generator keeps the fields, and the library refuses a type that lacks one.")]
#endif
    public static FieldInfo[] FieldsOf(Type type) =>
        type.BaseType is null ? [] : [.. FieldsOf(type.BaseType), .. type.GetFields(OwnFields)];

    /// <summary>Null for a tuple's fields, which match by position.</summary>
    public static string? NameOf(FieldInfo field)
    {
        if (IsTuple(field.DeclaringType!))
        {
            return null;
        }

        // The compiler stores the property X in "<X>k__BackingField", and F#'s in "X@".
        int end = field.Name.IndexOf('>');
        return end > 1 ? field.Name.Substring(1, end - 1) : field.Name.TrimEnd('@');
    }

    public static string NameOf(Type type)
    {
        if (type.IsArray)
        {
            return $"{NameOf(type.GetElementType()!)}[{new string(',', type.GetArrayRank() - 1)}]";
        }

        return type.IsGenericType
            ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(NameOf))}>"
            : type.Name;
    }

    public static bool IsTuple(Type type) =>
        type.Namespace == "System" && type.Name.Split('`')[0] is "ValueTuple" or "Tuple";

    public static bool IsGeneric([NotNullWhen(true)] Type? type, Type definition) =>
        type is { IsGenericType: true } && type.GetGenericTypeDefinition() == definition;
}
