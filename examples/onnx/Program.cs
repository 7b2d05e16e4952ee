// ONNX Runtime reads one gx buffer and writes another, with no copy.
using Gx;
using Gx.Onnx;
using Microsoft.ML.OnnxRuntime;
using Microsoft.ML.OnnxRuntime.Tensors;

const int Length = 1000;
const int Skipped = 77;

using var gpu = GpuContext.Create();
bool onGpu = gpu.Device.IsGpu;
if (onGpu && !OrtEnv.Instance().GetAvailableProviders().Contains("CUDAExecutionProvider"))
{
    Console.WriteLine("Skipped: this ONNX Runtime has no CUDA. Use its Gpu package, or set GX_DEVICE=cpu.");
    return Skipped;
}

using var x = gpu.Allocate<float>(Length);
using var y = gpu.Allocate<float>(Length);
x.MapFrom("i - 500", []);

// The CPU device's addresses are the host's. Both libraries take the first GPU unless they are told otherwise.
using var place = new OrtMemoryInfo(onGpu ? "Cuda" : "Cpu", OrtAllocatorType.DeviceAllocator, 0, OrtMemType.Default);
OrtValue Share(DeviceBuffer<float> buffer) => OrtValue.CreateTensorValueWithData(
    place, TensorElementType.Float, [buffer.Length], (nint)buffer.Address.Value, buffer.ByteLength);

using SessionOptions options = onGpu ? SessionOptions.MakeSessionOptionWithCudaProvider() : new();
using var session = new InferenceSession(TinyModel.Relu("x", "y"), options);
using var run = new RunOptions();
using OrtValue input = Share(x), output = Share(y);

// ONNX Runtime has streams of its own, and Run returns once they are done.
gpu.Synchronize();
session.Run(run, ["x"], [input], ["y"], [output]);

float total = y.Sum();
Console.WriteLine($"onnx: the positive numbers add up to {total}, on {gpu.Device}.");
return total == 499 * 500 / 2 ? 0 : 1;
