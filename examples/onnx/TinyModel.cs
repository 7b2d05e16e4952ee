using System.Text;

namespace Gx.Onnx;

/// <summary>Writes a model of one node. The numbers are those of the fields in ONNX's schema.</summary>
internal static class TinyModel
{
    public static byte[] Relu(string input, string output)
    {
        const byte FloatType = 1;
        byte[] Tensor(string name) => [.. Text(1, name), .. Part(2, Part(1, Number(1, FloatType)))];

        byte[] node = [.. Text(1, input), .. Text(2, output), .. Text(4, "Relu")];
        byte[] graph = [.. Part(1, node), .. Text(2, "tiny"), .. Part(11, Tensor(input)), .. Part(12, Tensor(output))];
        byte[] formatVersion = Number(1, 8);
        byte[] operatorSet = Part(8, Number(2, 17));
        return [.. formatVersion, .. Part(7, graph), .. operatorSet];
    }

    // Protocol Buffers, for numbers and lengths below 128.
    private static byte[] Number(int field, byte value) => [(byte)(field << 3), value];

    private static byte[] Part(int field, byte[] bytes) =>
        [(byte)((field << 3) | 2), (byte)checked((sbyte)bytes.Length), .. bytes];

    private static byte[] Text(int field, string text) => Part(field, Encoding.UTF8.GetBytes(text));
}
