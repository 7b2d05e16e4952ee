// Blurs 8-bit grey pictures:  curl --data-binary @in.raw 'localhost:5000/blur?width=640&height=480' -o out.raw
using System.Buffers;
using Gx;
using Gx.Service;

const int LongestSide = 4096;
const int LargestRadius = 16;

WebApplicationBuilder builder = WebApplication.CreateBuilder(args);
builder.Logging.AddFilter("Microsoft.AspNetCore", LogLevel.Warning);
builder.Services.AddSingleton(_ => GpuContext.Create());
builder.Services.AddSingleton<Blurrer>();
builder.Services.AddHealthChecks().AddCheck<GpuHealthCheck>("gpu");

await using WebApplication app = builder.Build();
Blurrer blurrer = app.Services.GetRequiredService<Blurrer>();
GpuContext gpu = app.Services.GetRequiredService<GpuContext>();
gpu.Faulted += (_, told) => Console.Error.WriteLine(told.Fault.Message);

app.MapHealthChecks("/health");
app.MapGet("/status", () => new { Counters = GxLibrary.GetCounters(), blurrer.CancelledRuns });
app.MapPost("/blur", async (HttpContext http, int width, int height, int radius = 1) =>
{
    if (width is < 1 or > LongestSide || height is < 1 or > LongestSide || radius is < 0 or > LargestRadius)
    {
        return Results.BadRequest($"A side must be from 1 to {LongestSide}, and the radius at most {LargestRadius}.");
    }

    int pixels = width * height;
    if (http.Request.ContentLength != pixels)
    {
        return Results.BadRequest($"The body must have one byte for each of the {pixels} pixels.");
    }

    using IMemoryOwner<byte> room = MemoryPool<byte>.Shared.Rent(2 * pixels);
    Memory<byte> grey = room.Memory[..pixels], blurred = room.Memory.Slice(pixels, pixels);
    await http.Request.Body.ReadExactlyAsync(grey, http.RequestAborted);
    await blurrer.BlurAsync(grey, blurred, width, height, radius, http.RequestAborted);
    http.Response.ContentLength = pixels;
    await http.Response.Body.WriteAsync(blurred, http.RequestAborted);
    return Results.Empty;
});
await app.RunAsync();
