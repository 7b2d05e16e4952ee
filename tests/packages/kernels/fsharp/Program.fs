// Calls gx, and a C# library's kernels, as an F# programmer would write it.
open System.Threading
open Gx

type Channel = { Gain: float32; Samples: float32[] }

[<Struct>]
type Peak = { Height: float32; Index: int }

let expect (expected: 'T) (actual: 'T) =
    if expected <> actual then
        failwith $"Expected %A{expected}, but got %A{actual}."

let source =
    """
    __global__ void saxpy(int n, float a, const float* x, float* y) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) y[i] += a * x[i] + OFFSET;
    }

    struct Channel { float* samples; float gain; };
    __global__ void amplify(Channel channel) { channel.samples[threadIdx.x] *= channel.gain; }
    __constant__ float level;
    """

let compiling (gpu: GpuContext) =
    task {
        use! kernels = gpu.CompileAsync(source, CompileOptions(Defines = [| "OFFSET=1" |]))
        use x = gpu.Upload [| 1f; 2f; 3f |]
        use y = gpu.Upload [| 0f; 0f; 0f |]
        kernels["saxpy"].Launch(Grid.For 3, 3, 2f, x, y)
        expect [| 3f; 5f; 7f |] (y.ToArray())

        let channel = { Gain = 10f; Samples = [| 1f; 2f |] }
        do! kernels["amplify"].RunAsync(Grid(1, 2), channel, CancellationToken.None)
        expect [| 10f; 20f |] channel.Samples

        use stream = gpu.CreateStream()
        let back = [| 4f; 5f; 6f |]
        do! x.CopyFromAsync(back, stream)
        kernels["saxpy"].Launch(Grid.For(3).On stream, 3, 1f, x, y)
        do! y.CopyToAsync(back, stream)
        do! stream
        expect [| 8f; 11f; 14f |] back

        kernels["saxpy"].Run(Grid.For(3).WithBlock 32, 3, 0f, x, back)
        expect [| 9f; 12f; 15f |] back
        kernels.WriteSymbol("level", 0.5f)
        expect 0.5f (kernels.ReadSymbol<float32> "level")
    }

let algorithms (gpu: GpuContext) =
    use x = gpu.Upload [| 3f; 1f; 2f |]
    expect 6f (x.Sum())
    expect (struct (1f, 3f)) (x.MinMax())
    use bright = x.Where(GpuExpression("x > limit").With("limit", 1.5f))
    expect [| 3f; 2f |] (bright.ToArray())
    use squares = x.Map<float32> "x * x"
    squares.Sort()
    expect [| 1f; 4f; 9f |] (squares.ToArray())

    use peaks = gpu.Upload [| { Height = 1f; Index = 0 }; { Height = 5f; Index = 1 } |]
    expect 1 (peaks.Reduce("a.Height > b.Height ? a : b", { Height = -1f; Index = 0 })).Index
    use rows = gpu.Upload(array2D [ [ 1; 2 ]; [ 3; 4 ] ])
    expect 2 rows.Height

let library (gpu: GpuContext) =
    use doubler = new Acme.Gx.System.Doubler(gpu)
    use tripler = new Acme.Gx.System.Tripler(gpu)
    use floats = gpu.Upload [| 1f; 2f |]
    let ints = [| 1; 2 |]
    doubler.ScaleFloat(Grid(1, 2), floats)
    tripler.RunScaleInt(Grid(1, 2), ints)
    expect ([| 2f; 4f |], [| 3; 6 |]) (floats.ToArray(), ints)
    expect 42f (Acme.Gx.System.Particles.Weigh gpu)

    use texts = new Acme.Texts.TextModule(gpu)
    expect "a ;%$HOME'&`*é\n\000" (System.Text.Encoding.UTF8.GetString(texts.Text.ToArray()))

[<EntryPoint>]
let main _ =
    use gpu = GpuContext.Create()
    gpu.Faulted.Add(fun told -> eprintfn $"{told.Fault.Message}")
    (compiling gpu).Wait()
    algorithms gpu
    library gpu
    0
