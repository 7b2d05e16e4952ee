using Gx;

using var gpu = GpuContext.Create();
using var module = gpu.Compile("__global__ void scale(float* x, float by) { x[threadIdx.x] *= by; }");
using var x = gpu.Upload([1f, 2f, 3f]);
module["scale"].Launch(new Grid(1, 3), x, 10f);
float[] result = x.ToArray(); // 10, 20, 30

return result is [10, 20, 30] ? 0 : 1;
