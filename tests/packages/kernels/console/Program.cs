using Gx;
using Photo;

using var gpu = GpuContext.Create();
using var image = gpu.Upload([1f, 2f, 3f]);
int n = 3;
new BlurModule(gpu).Sharpen(Grid.For(n), image, n);
Console.WriteLine(string.Join(' ', image.ToArray()));

#if WRONG
new BlurModule(gpu).Sharpen(Grid.For(n), gpu.Upload([1.0]), n);
#endif

using var blur = new BlurModule(gpu);
blur.Lift = 10;
float[] pixels = [1, 2, 3];
await blur.RunSharpenAsync(Grid.For(n), pixels, n);
Console.WriteLine(string.Join(' ', pixels));

bool hasNvrtc = File.ReadAllText("/proc/self/maps").Contains("libnvrtc");
Console.WriteLine($"{gpu.Device}, {(hasNvrtc ? "with" : "without")} NVRTC");
