using System.Diagnostics;
using System.Reflection;
using Xunit.Runner.InProc.SystemConsole;

// The tests count live handles and bytes, so they take turns.
[assembly: CollectionBehavior(CollectionBehavior.CollectionPerAssembly)]

namespace Gx.Tests;

/// <summary>Runs the tests, or one part of a test that needs a process to itself.</summary>
internal static class Program
{
    private const string AloneFlag = "--alone";

    // xUnit moves to the tests' own folder, but the examples read paths under the repository's root.
    private static string? s_startingFolder;

    /// <summary>Runs a static method in a new process, since a fault ends a process's use of a GPU.</summary>
    public static void RunAlone(Action part)
    {
        (int exitCode, string output) =
            Run("Gx.Tests", AloneFlag, part.Method.DeclaringType!.FullName!, part.Method.Name);
        Assert.True(exitCode == 0, output);
    }

    /// <summary>Runs a program that lies beside the tests.</summary>
    public static (int ExitCode, string Output) Run(string program, params string[] arguments)
    {
        string runtime = Path.GetDirectoryName(typeof(object).Assembly.Location)!;
        string dotnet = Path.GetFullPath(Path.Combine(runtime, "../../../dotnet"));
        var start = new ProcessStartInfo(
            dotnet, [Path.Combine(AppContext.BaseDirectory, $"{program}.dll"), .. arguments])
        {
            WorkingDirectory = s_startingFolder!,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        using Process process = Process.Start(start)!;
        Task<string> output = process.StandardOutput.ReadToEndAsync();
        Task<string> errors = process.StandardError.ReadToEndAsync();
        if (!process.WaitForExit(TimeSpan.FromMinutes(2)))
        {
            process.Kill();
            Assert.Fail($"{program} did not end. It wrote:\n{output.Result}{errors.Result}");
        }

        return (process.ExitCode, output.Result + errors.Result);
    }

    private static int Main(string[] arguments)
    {
        if (arguments is [AloneFlag, string type, string method])
        {
            Type.GetType(type)!.GetMethod(method, BindingFlags.Static | BindingFlags.NonPublic)!.Invoke(null, null);
            return 0;
        }

        s_startingFolder = Environment.CurrentDirectory;
        return ConsoleRunner.Run(arguments).GetAwaiter().GetResult();
    }
}
