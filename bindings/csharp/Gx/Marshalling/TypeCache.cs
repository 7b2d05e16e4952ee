using System.Collections.Concurrent;
#if NET
using System.Runtime.CompilerServices;
#endif

namespace Gx.Marshalling;

/// <summary>Remembers something about each type, without keeping a plug-in from being unloaded.</summary>
internal sealed class TypeCache<T>(Func<Type, T> describe)
    where T : class?
{
    private readonly ConcurrentDictionary<Type, T> _lasting = new();

#if NET
    // An entry here lives as long as its type, so it would keep this assembly if that were the plug-in's.
    private readonly ConditionalWeakTable<Type, object?>? _fleeting =
        typeof(TypeCache<>).IsCollectible ? null : new();

    public T Of(Type type) =>
        _fleeting is not null && type.IsCollectible
            ? (T)_fleeting.GetValue(type, key => describe(key))!
            : _lasting.GetOrAdd(type, describe);
#else
    public T Of(Type type) => _lasting.GetOrAdd(type, describe);
#endif
}
