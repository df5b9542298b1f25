using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Text.Json;
using Every;

/// <summary>What only typed code can try.</summary>
internal static partial class Checks
{
    private static readonly Scalars Sound = new()
    {
        Flag = true,
        Byte = 1,
        Small = -1,
        Short = 2,
        Port = 3,
        Int = 4,
        Count = uint.MaxValue,
        Long = long.MinValue,
        Huge = ulong.MaxValue,
        Single = 7.038531e-26f,
        Double = 0.1 + 0.2,
        Chance = 0.1f,
        Price = 999_999_999.999999m,
        Text = "🗡",
        Tag = "Item.Stolen",
        Owner = long.MaxValue,
        MadeOf = "iron",
        Icon = "None",
        Guid = new("0123456789abcdef0123456789abcdef"),
        Element = Element.ArcaneAir,
        Level = new(60),
    };

    public static void ValuesComeBackExactly()
    {
        var json = ModuleList.Empty.With(Sound).ToJson();
        Require(ModuleList.Parse(json, ReadMode.Strict).Get<Scalars>() == Sound);
        var whole = json.Replace("18446744073709551615", "9007199254740993.0");
        Require(ModuleList.Parse(whole, ReadMode.Strict).Get<Scalars>()!.Huge == 9007199254740993);
        Require(Sound.Tag == "item.STOLEN" && Sound.Tag.Matches("ITEM") && !Sound.Tag.Matches("Ite") && new Tag("É") != "é");
    }

    public static void AHookRunsTheFunctionThatIsRegistered()
    {
        const string Old = """[{"structName":"Tally","data":{"Text":"7 kills","id":18446744073709551615}}]""";
        static Hooked.ModuleList Read(string list) => Hooked.ModuleList.Parse(list, Hooked.ReadMode.Open | Hooked.ReadMode.Lenient);
        var client = Hooked.ModuleList.Client.Find("old")!;
        Require(Read(Old).Entries is [{ IsValid: true, IsRead: false }] && Read(Old).ToJson(client) == "[]");
        Thrown<ArgumentException>(() =>
        {
            Hooked.ModuleList.RegisterHook<Hooked.Tally>("parse", _ => { });
            return null;
        });

        Hooked.ModuleList.RegisterHook<Hooked.Tally>("parse_count", data =>
        {
            data["count"] = int.Parse(((string)data["text"]!).Replace(" kills", ""));
            data.Remove("text");
        });
        Require(Read(Old).Get<Hooked.Tally>() is { Count: 7, Id: ulong.MaxValue });
        Require(Read(Old.Replace("7 ", "many ")).ToJson() == Old.Replace("7 ", "many "));

        Hooked.ModuleList.RegisterHook<Hooked.Tally>("print_count", data =>
        {
            data["text"] = $"{data["count"]} kills";
            data.Remove("count");
        });
        var sent = Read(Old).ToJson(client);
        var merged = Read(Old).Merge(sent.Replace("7 kills", "8 kills"), client, sent);
        Require(merged.Findings.Count == 0 && merged.List.Get<Hooked.Tally>()!.Count == 8);
    }

    public static void AnInvalidValueFailsTheVerdict() =>
        Require(ModuleList.Empty.With(Sound).ValidateNew().IsValid && !ModuleList.Empty.With(Sound with { Level = new(200) }).ValidateNew().IsValid);

    public static void AnEntryThatSplitsIsNotReadAsOneModule() => Require(Thrown<JsonException>(() =>
        JsonSerializer.Deserialize<Conformance.lineage.StateModule>(
            """{"StructName":"Bound","Data":{"schemaVersion":1,"owner":"a","time":2,"note":{"text":"x"}}}""")).Contains("split"));

    public static void InvalidValuesAreNotWritten()
    {
        var endless = new List<Effect>();
        endless.Add(new Effect.All(endless));
        (StateModule, string)[] cases =
        [
            (Sound with { Byte = 256 }, "Scalars: byte: "),
            (Sound with { Single = float.NaN }, "Scalars: single: "),
            (Sound with { Double = double.PositiveInfinity }, "Scalars: double: "),
            (Sound with { Chance = 0.2f }, "Scalars: chance: "),
            (Sound with { Price = 0.1000000000000000000001m }, "Scalars: price: "),
            (Sound with { Text = "a\0" }, "Scalars: text: "),
            (Sound with { Text = "a\uD800" }, "Scalars: text: "),
            (Sound with { Text = null! }, "Scalars: text: "),
            (Sound with { Tag = default }, "Scalars: tag: "),
            (Sound with { Owner = -1 }, "Scalars: owner: "),
            (Sound with { Element = (Element)9 }, "Scalars: element: "),
            (Sound with { Level = new(0) }, "Scalars: level: "),
            (new Collections { Tags = ["A", "a"] }, "Collections: tags[1]: "),
            (new Collections { Gems = [null!] }, "Collections: gems[0]: "),
            (new Collections { BySlot = new Dictionary<int, Gem> { [256] = new() { Cut = 1 } } }, "Collections: bySlot.256: "),
            (new Nested { Era = new() { TagName = "A" }, Effect = endless[0] }, "Nested: effect.All[0]"),
            (new Outside { Colour = default }, "Outside: colour: "),
            (new Outside { Colour = JsonSerializer.SerializeToElement(1) }, "Outside: colour: "),
        ];
        foreach (var (module, start) in cases)
        {
            var message = Thrown<JsonException>(() => ModuleList.Empty.With(module).ToJson());
            Require(message.StartsWith(start, StringComparison.Ordinal), message);
        }
    }

    public static void EditsKeepUnknownKeysAndUnreadEntries()
    {
        const string Unread = """{"StructName":"scalars", "Data":{"n":1e999}}""";
        var list = ModuleList.Parse(
            $$$"""[{"Data":{"schemaVersion":1,"new":1.10,"gems":[{"cut":1,"glow":[]},{"cut":2}]},"StructName":"Collections","Note":7}, {{{Unread}}}]""",
            ReadMode.Open);
        var old = list.Get<Collections>()!;
        var json = list.With(old with { Gems = [old.Gems[1], old.Gems[0] with { Cut = 9 }] }).ToJson();
        Require(json.EndsWith($$$"""[{"cut":2,"name":null},{"cut":9,"name":null,"glow":[]}],"new":1.10},"Note":7},{{{Unread}}}]""", StringComparison.Ordinal), json);
        Require(old.Gems[0] == new Gem { Cut = 1 });

        Require(list.Get<Nested>() is null);
        Thrown<InvalidOperationException>(() => list.Get<Scalars>());
        Thrown<InvalidOperationException>(() => list.With(Sound));
        Require(list.Without<Scalars>().ToJson() == list.ToJson());
        Require(list.Without<Collections>().ToJson() == $"[{Unread}]");
        Require(list.DiscardUnread("Scalars").With(Sound).Entries.Select(entry => entry.IsRead).SequenceEqual([true, true]));
    }

    public static void AReplacedModuleKeepsItsUnknownKeys()
    {
        var list = ModuleList.Parse(
            """[{"StructName":"Collections","Data":{"schemaVersion":1,"new":1.10,"gems":[{"cut":1},{"cut":2,"glow":[]}],"bySlot":{"3":{"cut":3,"x":1}}}}]""",
            ReadMode.Open);
        var made = new Collections { Gems = [new() { Cut = 2 }], BySlot = new Dictionary<int, Gem> { [3] = new() { Cut = 4 } } };
        var json = list.With(new Collections()).With(made).ToJson();
        Require(json.EndsWith("""[{"cut":2,"name":null,"glow":[]}],"new":1.10}}]""", StringComparison.Ordinal), json);
        Require(json.Contains("""{"3":{"cut":4,"name":null,"x":1}}""", StringComparison.Ordinal), json);
        Require(!list.With(made with { Gems = [new() { Cut = 1 }] }).ToJson().Contains("glow", StringComparison.Ordinal));
        Require(!list.Without<Collections>().With(made).ToJson().Contains("new", StringComparison.Ordinal));
    }

    public static void TheVerdictIncludesTheRules()
    {
        var empty = Game.System.Json.ModuleList.Empty;
        Require(!empty.IsValid && empty.Validate().Violations is [{ Rule: "corruption-is-final", Cause: { } cause }] && cause.Contains("ValidateChange"));
        Require(empty.ValidateNew().IsValid && empty.ValidateChange(empty).IsValid);
        var invalid = Game.System.Json.ModuleList.Parse("[7]", Game.System.Json.ReadMode.Open);
        Require(invalid.ValidateNew() is { IsValid: false, Violations: [] });
    }

    public static void ADefaultKeepsWhatIsFinerThanATick()
    {
        const string Last = "9999-12-31T23:59:59.999999999Z";
        static string Relayed(string keys) =>
            Finer.ModuleList.Parse($$$"""[{"StructName":"M","Data":{"schemaVersion":1{{{keys}}}}}]""", Finer.ReadMode.Strict).ToJson();
        Require(Relayed("").Contains(Last) && Finer.ModuleList.Empty.With(new Finer.M()).ToJson().Contains(Last));
        Require(Relayed(",\"t\":\"9999-12-31T23:59:59.9999999Z\"").Contains("59.9999999Z"));
    }

    public static void InitializersAreTheContractsDefaults()
    {
        var read = Corners.ModuleList.Parse("""[{"StructName":"Preset","Data":{"schemaVersion":1}}]""", Corners.ReadMode.Strict);
        var made = Corners.ModuleList.Empty.With(new Corners.Preset()).ToJson();
        Require(made == read.ToJson(), made);
    }

    public static void JsonSerializerUsesTheContractsForm()
    {
        Require(JsonSerializer.Deserialize<Scalars>(JsonSerializer.Serialize(Sound)) == Sound);
        Require(JsonSerializer.Serialize(new Effect.Heal(5)) == """{"Heal":5}""");
        Require(JsonSerializer.Deserialize<Effect>("\"Nothing\"") is Effect.Nothing);
        Require(JsonSerializer.Deserialize<Awkward.Größe>("""{"odd":"a b"}""")!.Odd == Awkward.Odd.AB2);
        Thrown<JsonException>(() => JsonSerializer.Deserialize<Gem>("""{"cut":256}"""));
        Thrown<JsonException>(() => JsonSerializer.Serialize(new Gem { Cut = 256 }));
    }

    private static void Require(bool holds, string? detail = null, [CallerArgumentExpression(nameof(holds))] string claim = "")
    {
        if (!holds)
        {
            throw new InvalidProgramException($"{claim}: {detail}");
        }
    }

    private static string Thrown<T>(Func<object?> action)
        where T : Exception
    {
        try
        {
            throw new InvalidProgramException($"No {typeof(T).Name}, but {action()}");
        }
        catch (T error)
        {
            return error.Message;
        }
    }
}
