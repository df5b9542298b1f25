using System.Net;
using System.Text.Json;
using Backend;
using Game.Items;

const ReadMode Stored = ReadMode.Open | ReadMode.Lenient;

var builder = WebApplication.CreateSlimBuilder(args);
builder.Logging.AddFilter("Microsoft.AspNetCore", LogLevel.Warning);
builder.WebHost.ConfigureKestrel(server =>
{
    server.Listen(IPAddress.Loopback, builder.Configuration.GetValue("port", 5080));

    // UTF-16 takes at most twice the bytes of UTF-8, and its mark.
    server.Limits.MaxRequestBodySize = (2L * ModuleList.MaxBytes) + 2;
});

var app = builder.Build();
IRows rows = app.Configuration["database"] is { } url ? new RowsInPostgres(url) : new RowsInMemory();

// A client that neither migrates nor keeps what it does not know, as in Unreal, gets only what its build can read.
app.MapGet("/clients/{name}/items/{handle:long}", (string name, long handle) => ModuleList.Client.Find(name) is { } client
    ? Results.Ok(new { modules = ModuleList.Parse(rows.Load(handle) ?? "[]", Stored).ToJson(client) })
    : Unsupported(name));

// It sends back the text that it was served, so that a change to the row since then is not taken for its edit.
app.MapPost("/clients/{name}/items/{handle:long}", (string name, long handle, HttpRequest request) => Read(request, body =>
{
    if (ModuleList.Client.Find(name) is not { } client)
    {
        return Unsupported(name);
    }

    if (JsonSerializer.Deserialize<Dictionary<string, string?>>(body) is not { } save
        || save.GetValueOrDefault("sent") is not { } sent
        || save.GetValueOrDefault("modules") is not { } modules)
    {
        return Results.BadRequest(new { error = "The body needs the strings sent and modules." });
    }

    return Update(handle, before =>
    {
        var merged = (before ?? ModuleList.Empty).Merge(modules, client, sent);

        // A broken rule can tell of a module that the client may not see, so it goes to the log.
        foreach (var violation in Judge(before, merged.List).Violations)
        {
            app.Logger.LogWarning("Item {Handle} breaks {Rule}", handle, violation.Rule);
        }

        var answer = new { flags = merged.Findings, modules = merged.List.ToJson(client) };
        return (merged.IsChanged ? merged.List.ToJson() : null, Results.Ok(answer));
    });
}));

// A game in Rust carries along what it cannot read, so its list replaces the row. Refusing it would lock its player out for good.
app.MapPost("/items/{handle:long}/save", (long handle, HttpRequest request) => Read(request, body => Update(handle, before =>
{
    var list = ModuleList.Parse(body, Stored);
    return Store(list, Flag.Unread(list).Where(flag => !list.Entries[flag.Entry].IsValid), Judge(before, list));
})));

// An entry that was not read is refused even if it is valid.
app.MapPost("/items/{handle:long}/trade", (long handle, HttpRequest request) => Read(request, body => Update(handle, before =>
{
    var list = ModuleList.Parse(body, ReadMode.Strict);
    var (flags, verdict) = (Flag.Unread(list).ToList(), Judge(before, list));
    return verdict.IsValid && flags.Count == 0
        ? Store(list, flags, verdict)
        : (null, Results.UnprocessableEntity(new { flags, violations = verdict.Violations }));
})));

app.Run();

// Works out a new list from the stored one, and again if the row has changed meanwhile. With no new list the row stays.
IResult Update(long handle, Func<ModuleList?, (string? List, IResult Answer)> change)
{
    while (true)
    {
        var loaded = rows.Load(handle);
        var (list, answer) = change(loaded is null ? null : ModuleList.Parse(loaded, Stored));
        if (list is null || rows.Replace(handle, loaded, list))
        {
            return answer;
        }
    }
}

// The rules of schemas/rules.toml compare an item with what was stored, and never with what a client says that it was.
static ModuleList.Verdict Judge(ModuleList? before, ModuleList list) => before is null ? list.ValidateNew() : list.ValidateChange(before);

static (string?, IResult) Store(ModuleList list, IEnumerable<Flag> flags, ModuleList.Verdict verdict)
{
    var modules = list.ToJson();
    return (modules, Results.Ok(new { flags, violations = verdict.Violations, modules }));
}

static IResult Unsupported(string name) => Results.NotFound(new { error = $"The build {name} is not supported." });

static async Task<IResult> Read(HttpRequest request, Func<byte[], IResult> answer)
{
    try
    {
        using var body = new MemoryStream();
        await request.Body.CopyToAsync(body, request.HttpContext.RequestAborted);
        return answer(body.ToArray());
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
