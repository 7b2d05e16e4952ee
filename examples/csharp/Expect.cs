namespace Gx.Examples;

/// <summary>How each example checks its own result.</summary>
internal static class Expect
{
    public static void Each<T>(ReadOnlySpan<T> values, Func<int, T> expected)
        where T : IEquatable<T>
    {
        for (int i = 0; i < values.Length; i++)
        {
            if (!values[i].Equals(expected(i)))
            {
                throw new WrongResultException($"Element {i} is {values[i]}, and should be {expected(i)}.");
            }
        }
    }
}

internal sealed class WrongResultException(string message) : Exception(message);
