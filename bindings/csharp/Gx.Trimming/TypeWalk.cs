using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Gx.Trimming;

/// <summary>Finds the types that a type's fields, elements and bases lead to.</summary>
internal sealed class TypeWalk(Compilation compilation)
{
    public const string GxAssembly = "Gx.Managed";

    private readonly HashSet<ITypeSymbol> _seen = new(SymbolEqualityComparer.Default);

    /// <summary>Each type, as the arguments that name it to <c>DynamicDependency</c>.</summary>
    public List<string> Found { get; } = [];

    public void Visit(ITypeSymbol? type)
    {
        if (type is IArrayTypeSymbol array)
        {
            Visit(array.ElementType);
        }
        else if (type is INamedTypeSymbol named)
        {
            foreach (ITypeSymbol argument in named.TypeArguments)
            {
                Visit(argument);
            }

            // Only definitions are entered, so a generic type that nests itself ever deeper still ends.
            if (IsReadByFields(named) && _seen.Add(named.OriginalDefinition))
            {
                VisitDefinition(named.OriginalDefinition);
            }
        }
    }

    private static bool IsReadByFields(INamedTypeSymbol type)
    {
        if (type is not { TypeKind: TypeKind.Class or TypeKind.Struct, SpecialType: SpecialType.None }
            || type.IsAnonymousType
            || type.OriginalDefinition.SpecialType == SpecialType.System_Nullable_T)
        {
            return false;
        }

        bool isBuiltIn = type.ContainingAssembly.Name == GxAssembly
            || type.ContainingNamespace.ToDisplayString().Split('.')[0] == "System";
        return !isBuiltIn || type.IsValueType || type.Name == "Tuple";
    }

    private static string FullName(INamedTypeSymbol type) =>
        type switch
        {
            { ContainingType: { } outer } => $"{FullName(outer)}.{type.MetadataName}",
            { ContainingNamespace.IsGlobalNamespace: true } => type.MetadataName,
            _ => $"{type.ContainingNamespace.ToDisplayString().Replace("@", "")}.{type.MetadataName}",
        };

    private static ITypeSymbol? TypeHeldBy(ISymbol member) =>
        member switch
        {
            { IsStatic: true } => null,
            IFieldSymbol field => field.Type,

            // Another assembly's classes do not show their private fields, but their properties hint at them.
            IPropertySymbol { DeclaringSyntaxReferences.IsEmpty: true, IsImplicitlyDeclared: false } property
                when property.ContainingType.IsReferenceType => property.Type,
            _ => null,
        };

    private void VisitDefinition(INamedTypeSymbol type)
    {
        ITypeSymbol[] held = [.. type.GetMembers().Select(TypeHeldBy).OfType<ITypeSymbol>()];

        // The trimmer warns of a dependency that finds no field.
        if (held.Length > 0)
        {
            Found.Add(Reference(type));
        }

        Visit(type.BaseType);
        Array.ForEach(held, Visit);
    }

    private string Reference(INamedTypeSymbol type)
    {
        if (compilation.IsSymbolAccessibleWithin(type, compilation.Assembly) && !type.IsFileLocal)
        {
            INamedTypeSymbol open = type.IsGenericType ? type.ConstructUnboundGenericType() : type;
            return $"typeof({open.ToDisplayString(SymbolDisplayFormat.FullyQualifiedFormat)})";
        }

        string name = SymbolDisplay.FormatLiteral(FullName(type), quote: true);
        return $"{name}, {SymbolDisplay.FormatLiteral(type.ContainingAssembly.Name, quote: true)}";
    }
}
