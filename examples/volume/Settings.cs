using System.CommandLine;
using System.CommandLine.Parsing;

namespace Gx.Volume;

/// <summary>The command line.</summary>
internal sealed class Settings(ParseResult parsed)
{
    private const int LongestSide = 16384;

    private static readonly Option<FileInfo> s_input = new Option<FileInfo>("--input")
    {
        Description = "A raw volume, of 8-bit or little-endian 16-bit values. Without it, a hydrogen orbital.",
    }.AcceptExistingOnly();

    private static readonly Option<Dim3> s_dimensions = new("--dimensions")
    {
        Description = "The raw volume's size.",
        HelpName = "XxYxZ",
        CustomParser = result => ParseSize(result, sides: 3),
    };

    private static readonly Option<FileInfo> s_output = new("--output")
    {
        Description = "The PNG to write.",
        DefaultValueFactory = _ => new FileInfo("volume.png"),
    };

    private static readonly Option<Dim3?> s_size = new("--size")
    {
        Description = "The picture's size. [default: 800x600]",
        HelpName = "WxH",
        CustomParser = result => ParseSize(result, sides: 2),
    };

    private static readonly Option<float> s_azimuth = new("--azimuth")
    {
        Description = "Degrees around the volume's z axis.",
        DefaultValueFactory = _ => 24,
    };

    private static readonly Option<float> s_elevation = new("--elevation")
    {
        Description = "Degrees above the volume's middle.",
        DefaultValueFactory = _ => 36,
    };

    private static readonly Option<FileInfo> s_reference = new Option<FileInfo>("--compare")
    {
        Description = $"Fail unless this PNG matches: {Program.Tolerance}.",
    }.AcceptExistingOnly();

    private static readonly Option<bool> s_openGL = new("--opengl")
    {
        Description = "Also render into an OpenGL pixel buffer, and fail unless that gives the same picture.",
    };

    public FileInfo? Input => parsed.GetValue(s_input);

    public Dim3 Dimensions => parsed.GetValue(s_dimensions);

    public FileInfo Output => parsed.GetValue(s_output)!;

    public Dim3 Size => parsed.GetValue(s_size) ?? (800, 600);

    public float Azimuth => parsed.GetValue(s_azimuth);

    public float Elevation => parsed.GetValue(s_elevation);

    public FileInfo? Reference => parsed.GetValue(s_reference);

    public bool OpenGL => parsed.GetValue(s_openGL);

    /// <summary>Gives what <paramref name="run"/> gives, unless the arguments are wrong or ask for help.</summary>
    public static int Parse(string[] arguments, Func<Settings, int> run)
    {
        var command = new RootCommand("Renders a volume to a PNG. GX_DEVICE chooses the device: cuda:N, cpu or any.")
        {
            s_input, s_dimensions, s_output, s_size, s_azimuth, s_elevation, s_reference, s_openGL,
        };
        command.Validators.Add(result =>
        {
            if (result.GetResult(s_input) is null != result.GetResult(s_dimensions) is null)
            {
                result.AddError("--input and --dimensions go together.");
            }
        });
        command.SetAction(result => run(new Settings(result)));
        return command.Parse(arguments).Invoke();
    }

    private static Dim3 ParseSize(ArgumentResult result, int sides)
    {
        string text = result.Tokens[0].Value;
        int[] numbers = [.. text.Split('x').Select(part => int.TryParse(part, out int number) ? number : 0)];
        if (numbers.Length != sides || numbers.Any(number => number < 1 || number > LongestSide))
        {
            result.AddError($"'{text}' is not {sides} numbers from 1 to {LongestSide}, joined by x.");
            return default;
        }

        return new Dim3(numbers[0], numbers[1], sides == 3 ? numbers[2] : 1);
    }
}
