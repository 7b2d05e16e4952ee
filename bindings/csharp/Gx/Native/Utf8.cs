using System.Runtime.InteropServices;
using System.Text;

namespace Gx.Native;

/// <summary>A string's copy in native memory, for the length of one call.</summary>
internal readonly unsafe ref struct Utf8(string? text)
{
    public byte* Pointer { get; } = Copy(text);

    /// <summary>The caller frees the copy with <see cref="Marshal.FreeHGlobal"/>.</summary>
    public static byte* Copy(string? text)
    {
        if (text is null)
        {
            return null;
        }

        if (text.Contains('\0'))
        {
            throw new ArgumentException("The text holds a NUL character, where it would be cut short.");
        }

        int length = Encoding.UTF8.GetByteCount(text);
        var bytes = (byte*)Marshal.AllocHGlobal(length + 1);
        fixed (char* characters = text)
        {
            Encoding.UTF8.GetBytes(characters, text.Length, bytes, length);
        }

        bytes[length] = 0;
        return bytes;
    }

    public static string Read(byte* text)
    {
        if (text is null)
        {
            return "";
        }

        int length = 0;
        while (text[length] != 0)
        {
            length++;
        }

        return Encoding.UTF8.GetString(text, length);
    }

    public void Dispose() => Marshal.FreeHGlobal((IntPtr)Pointer);
}
