namespace Gx;

/// <summary>Makes the arrays that downloads fill.</summary>
internal static class HostArrays
{
    public static T[] Uncleared<T>(long length) =>
#if NET
        GC.AllocateUninitializedArray<T>(Require.ArrayLength(length));
#else
        new T[Require.ArrayLength(length)];
#endif
}
