// For each list among the arguments, prints the nanoseconds that the generated reader takes on it,
// and those that JsonSerializer takes to fill plain classes.

using System.Diagnostics;
using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;
using Game.Items;

const int Rounds = 150;
const int Calls = 2000;

// With this, a key that the plain classes lack is an error and not time saved.
var strict = new JsonSerializerOptions
{
    PropertyNamingPolicy = JsonNamingPolicy.CamelCase,
    UnmappedMemberHandling = JsonUnmappedMemberHandling.Disallow,
};

var anyCase = new JsonSerializerOptions(strict) { PropertyNameCaseInsensitive = true };

foreach (var text in args)
{
    var json = Encoding.UTF8.GetBytes(text);
    var (mode, options) = text.Contains("structName") ? (ReadMode.Lenient, anyCase) : (ReadMode.Strict, strict);
    if (ModuleList.Parse(json, mode).Entries.FirstOrDefault(entry => !entry.IsRead) is { } unread)
    {
        throw new InvalidDataException($"{unread.Problem}");
    }

    // They take turns, so that a noisy spell hits both. The early rounds warm the JIT up.
    var (ours, plain) = (double.MaxValue, double.MaxValue);
    for (var round = 0; round < Rounds; round++)
    {
        ours = Math.Min(ours, Time(() => ModuleList.Parse(json, mode)));
        plain = Math.Min(plain, Time(() => JsonSerializer.Deserialize<List<Plain.Entry>>(json, options)));
    }

    Console.WriteLine($"{(long)ours} {(long)plain}");
}

static double Time(Func<object?> job)
{
    var start = Stopwatch.GetTimestamp();
    for (var call = 0; call < Calls; call++)
    {
        GC.KeepAlive(job());
    }

    return Stopwatch.GetElapsedTime(start).TotalNanoseconds / Calls;
}
