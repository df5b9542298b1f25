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

// The game carries along what it cannot read, so refusing a save would lock its player out for good.
// An Unreal client has spellings of its own, which are stored in canonical form.
app.MapPost("/save", (HttpRequest request) => Read(request, ReadMode.Open | ReadMode.Lenient, list =>
    Accept(list, Flag.Unread(list).Where(flag => !list.Entries[flag.Entry].IsValid))));

// An entry that was not read is refused even if it is valid. The rules are those of schemas/rules.toml.
app.MapPost("/trade", (HttpRequest request) => Read(request, ReadMode.Strict, list =>
{
    var (flags, violations) = (Flag.Unread(list).ToList(), list.Violations());
    return flags.Count + violations.Count > 0 ? Results.UnprocessableEntity(new { flags, violations }) : Accept(list, []);
}));

app.Run();

static IResult Accept(ModuleList list, IEnumerable<Flag> flags) => Results.Ok(new { flags, modules = list.ToJson() });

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
