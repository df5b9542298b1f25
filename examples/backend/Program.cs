using System.Collections.Concurrent;
using System.Net;
using System.Text.Json;
using Backend;
using Game.Items;

var builder = WebApplication.CreateSlimBuilder(args);
builder.Logging.AddFilter("Microsoft.AspNetCore", LogLevel.Warning);
builder.WebHost.ConfigureKestrel(server =>
{
    server.Listen(IPAddress.Loopback, builder.Configuration.GetValue("port", 5080));

    // UTF-16 takes at most twice the bytes of UTF-8, and its mark.
    server.Limits.MaxRequestBodySize = (2L * ModuleList.MaxBytes) + 2;
});

var app = builder.Build();

// Stands in for the table of items.
var stored = new ConcurrentDictionary<long, string>();

// The game carries along what it cannot read, so refusing a save would lock its player out for good.
// An Unreal client has spellings of its own, which are stored in canonical form.
app.MapPost("/items/{handle:long}/save", (long handle, HttpRequest request) => Read(request, ReadMode.Open | ReadMode.Lenient, list =>
{
    var flags = Flag.Unread(list).Where(flag => !list.Entries[flag.Entry].IsValid);
    return Store(handle, list, flags, Judge(handle, list));
}));

// An entry that was not read is refused even if it is valid.
app.MapPost("/items/{handle:long}/trade", (long handle, HttpRequest request) => Read(request, ReadMode.Strict, list =>
{
    var (flags, verdict) = (Flag.Unread(list).ToList(), Judge(handle, list));
    return verdict.IsValid && flags.Count == 0
        ? Store(handle, list, flags, verdict)
        : Results.UnprocessableEntity(new { flags, violations = verdict.Violations });
}));

app.Run();

// The rules of schemas/rules.toml compare an item with what was stored, and never with what a client says that it was.
ModuleList.Verdict Judge(long handle, ModuleList list) => stored.TryGetValue(handle, out var before)
    ? list.ValidateChange(ModuleList.Parse(before, ReadMode.Open | ReadMode.Lenient))
    : list.ValidateNew();

IResult Store(long handle, ModuleList list, IEnumerable<Flag> flags, ModuleList.Verdict verdict) =>
    Results.Ok(new { flags, violations = verdict.Violations, modules = stored[handle] = list.ToJson() });

static async Task<IResult> Read(HttpRequest request, ReadMode mode, Func<ModuleList, IResult> answer)
{
    try
    {
        using var body = new MemoryStream();
        await request.Body.CopyToAsync(body, request.HttpContext.RequestAborted);
        return answer(ModuleList.Parse(body.ToArray(), mode));
    }
    catch (JsonException error)
    {
        return Results.BadRequest(new { error = error.Message });
    }
    catch (BadHttpRequestException error)
    {
        return Results.Json(new { error = error.Message }, statusCode: error.StatusCode);
    }
}
