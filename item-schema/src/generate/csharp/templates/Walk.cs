namespace __Namespace__.Serialization;

using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text;
using global::System.Text.Json;

/// <summary>
/// One pass over a value. It ends at the first error, whose path is built as the calls return. The
/// methods that record an error return <see langword="null"/>, for the caller to return in turn.
/// </summary>
internal sealed class Walk(ReadMode mode)
{
    private string path = "";
    private string? message;

    public bool IsOpen => mode.HasFlag(ReadMode.Open);

    /// <summary>Whether every spelling that the game loads is taken.</summary>
    public bool IsLenient => mode.HasFlag(ReadMode.Lenient);

    /// <summary>
    /// Whether an unknown key was accepted that the game would read as another spelling of a known one.
    /// </summary>
    public bool MetOtherSpelling { get; set; }

    /// <summary>How many keys that the contract does not know have been read or written.</summary>
    public int UnknownKeyCount { get; set; }

    /// <summary>The sub-tick remainders of the times under the key that is being read or written.</summary>
    public Remainders? Times { get; set; }

    /// <summary>Whether writing leaves out the keys that the contract does not know.</summary>
    public bool DropsUnknownKeys { get; init; }

    /// <summary>The kind of the failure, as a merge reports it.</summary>
    public string Rule { get; private set; } = "invalid";

    /// <summary>If it is set, it gets each time that is written, with its nanoseconds past the tick.</summary>
    public List<(long Ticks, int Nanos)>? WrittenTimes { get; init; }

    public bool HasFailed => message is not null;

    public EntryProblem Problem => new(path.StartsWith('.') ? path[1..] : path, message ?? "");

    public object? Fail(string reason)
    {
        message = reason;
        return null;
    }

    public object? Fail(EntryProblem problem, string rule = "invalid")
    {
        (path, message, Rule) = (problem.Path, problem.Message, rule);
        return null;
    }

    public Node? Refuse(string rule, string reason) => (Node?)Fail(new EntryProblem("", reason), rule);

    public object? Fail(string expected, string found) => Fail($"expected {expected}, found {found}");

    public object? Fail(string expected, JsonElement found) => Fail(expected, Json.Excerpt(found));

    public object? Ambiguous(string first, string second) =>
        Fail("one spelling of the key", $"both {Json.Quote(first)} and {Json.Quote(second)}");

    public object? Under(int index)
    {
        path = $"[{index}]{path}";
        return null;
    }

    public object? Under(string key)
    {
        var isPlain = Encoding.UTF8.GetByteCount(key) is >= 1 and <= 64
            && key.EnumerateRunes().All(rune => Rune.IsLetter(rune) || Rune.IsNumber(rune) || rune.Value is '_' or '-' or '$');
        path = isPlain ? $".{key}{path}" : $"[{Json.Quote(key)}]{path}";
        return null;
    }
}
