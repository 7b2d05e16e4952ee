namespace Gx.Marshalling;

/// <summary>Room on a launch's stack for the fields of its structs.</summary>
internal unsafe ref struct ValueRoom(gx_value* first)
{
    public const int Capacity = 64;

    private int _taken;

    /// <summary>Null if too few are left.</summary>
    public gx_value* Take(int count)
    {
        _taken += count;
        return _taken <= Capacity ? first + _taken - count : null;
    }
}
