// `read LIST..` prints for each list the nanoseconds that the generated reader takes on it, and those that
// JsonSerializer takes to fill plain classes. `rules LIST..` prints those of the reader with the rules and without.
// `clients LIST` prints those of serving and merging for the clients `old` and `current`, each with no edit and with one.

using System.Diagnostics;
using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;
using Game.Items;

const int Rounds = 600;

// With this, a key that the plain classes lack is an error and not time saved.
var strict = new JsonSerializerOptions
{
    PropertyNamingPolicy = JsonNamingPolicy.CamelCase,
    UnmappedMemberHandling = JsonUnmappedMemberHandling.Disallow,
};

var anyCase = new JsonSerializerOptions(strict) { PropertyNameCaseInsensitive = true };

if (args is ["clients", var row])
{
    var stored = Encoding.UTF8.GetBytes(row);
    foreach (var client in new[] { "old", "current" }.Select(name => ModuleList.Client.Find(name)!))
    {
        // In the spelling of Unreal, so that no text is equal to another.
        var untouched = ModuleList.Parse(stored, ReadMode.Strict).ToJson(client).Replace("StructName", "structName").Replace(":", ": ");
        foreach (var text in new[] { untouched, untouched.Replace(": 7", ": 8") })
        {
            var (body, isEdited) = (Encoding.UTF8.GetBytes(text), text != untouched);
            Compare(OutAndBack, () => JsonSerializer.Deserialize<List<Plain.Entry>>(stored, strict));

            object OutAndBack()
            {
                var list = ModuleList.Parse(stored, ReadMode.Open | ReadMode.Lenient);
                var merged = list.Merge(body, client, list.ToJson(client));
                return merged.Findings.Count == 0 && merged.IsChanged == isEdited ? merged : throw new InvalidDataException(text);
            }
        }
    }

    return;
}

foreach (var text in args[1..])
{
    var json = Encoding.UTF8.GetBytes(text);
    var (mode, options) = text.Contains("structName") ? (ReadMode.Lenient, anyCase) : (ReadMode.Strict, strict);
    if (ModuleList.Parse(json, mode).Entries.FirstOrDefault(entry => !entry.IsRead) is { } unread)
    {
        throw new InvalidDataException($"{unread.Problem}");
    }

    Func<object?> read = () => ModuleList.Parse(json, mode);
    Func<object?> readAndRun = () => ModuleList.Parse(json, mode).ValidateNew().Violations is [var first, ..] ? throw new InvalidDataException($"{first}") : null;
    var (job, peer) = args[0] == "rules" ? (readAndRun, read) : (read, () => JsonSerializer.Deserialize<List<Plain.Entry>>(json, options));
    Compare(job, peer);
}

// They take turns, so that a noisy spell hits both. The early rounds warm the JIT up.
static void Compare(Func<object?> job, Func<object?> peer)
{
    var (ours, plain) = (double.MaxValue, double.MaxValue);
    for (var round = 0; round < Rounds; round++)
    {
        ours = Math.Min(ours, Time(job));
        plain = Math.Min(plain, Time(peer));
    }

    Console.WriteLine($"{(long)ours} {(long)plain}");
}

// A round of either side lasts about as long, so that both have the same chance of an undisturbed one.
static double Time(Func<object?> job)
{
    var (start, calls) = (Stopwatch.GetTimestamp(), 0);
    for (; Stopwatch.GetElapsedTime(start).TotalMilliseconds < 2; calls += 20)
    {
        for (var call = 0; call < 20; call++)
        {
            GC.KeepAlive(job());
        }
    }

    return Stopwatch.GetElapsedTime(start).TotalNanoseconds / calls;
}
