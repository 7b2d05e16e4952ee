// Calls each kernel of awkward.cu through what `gx bind` printed.
using Bound;
using Gx;
using static Bound.AwkwardModule;

using var gpu = GpuContext.Create();
var one = new Grid(1, 1);
using var ints = gpu.Allocate<int>(1);
using var doubles = gpu.Allocate<double>(1);

using var module = gpu.LoadFile("awkward.gxm");
var kernels = new AwkwardModule(module);
using var values = gpu.Upload([3f, 5f]);
using var result = gpu.Allocate<float>(1);

var table = new Table { enabled = true, weights = new Float4(0, 0, 0, 10) };
table.shape[1][2] = 7;
table.rows[1].values = values.Address;
kernels.Weigh(one, table, result);
Expect(result, 57);

#if WRONG
kernels.Weigh(one, table, doubles);
#endif

var words = new Words { type = 1, value = 2, Value = 4, value2 = 8, @string = 16, Single = 32, Words_2 = 64, Padding = 128 };
using var twoWords = gpu.Upload([default, words]);
kernels.Begin(one, twoWords, 256, end: 1024, End: 512, doubles, 0);
Expect(doubles, 1023);

kernels.Create(one);
kernels.Store(one, ints);
Expect(ints, 2);
kernels.Store_2(one, ints);
Expect(ints, 1);
kernels.ToString_2(one, ints, default);
kernels.TwiceInt(one, ints);
Expect(ints, 6);
kernels.TwiceFloat(one, result);
Expect(result, 114);

kernels.FlatSum(one, new Point { x = 1, y = 2 }, ints);
Expect(ints, 3);
kernels.SolidSum(one, new Point_2 { x = 1, y = 2, z = 0.5 }, doubles);
Expect(doubles, 3.5);

var pack = new PackUchar43();
pack.items[2] = new UChar4(1, 2, 3, 4);
using var pixel = gpu.Allocate<UChar4>(1);
kernels.LastUchar43(one, pack, pixel);
Expect(pixel, new UChar4(1, 2, 3, 4));

var bits = new Bits();
bits.Bytes[0] = 100;
using var two = gpu.Upload([new BFloat16 { Bits = 0x4000 }]);
using var texture = values.CreateTexture(new Sampler());
using var pointers = gpu.Upload([result.Address]);
kernels.Mix(one, bits, -1, (Half)0.5, two, texture, pointers);
Expect(result, -94.5f);

static void Expect<T>(DeviceBuffer<T> buffer, T expected)
    where T : unmanaged
{
    T actual = buffer.ToArray()[0];
    if (!actual.Equals(expected))
    {
        throw new InvalidOperationException($"Expected {expected}, but got {actual}.");
    }
}
