namespace __Namespace__.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>Takes a client's edits up into the stored list.</summary>
internal static class Merger
{
    private const string Overwrites = "it would overwrite an entry that this build cannot see";

    public static ModuleList.Merged Run(ModuleList stored, View[] views, ReadOnlyMemory<byte> sentText, ReadOnlyMemory<byte> body)
    {
        using JsonDocument sentList = Parse(sentText), incomingList = Parse(body);
        var (findings, list) = (new List<ModuleList.MergeFinding>(), stored);
        var sent = Sort(sentList, ListReader.MayHaveSurrogates(sentText), views, strangers: null);
        var incoming = Sort(incomingList, ListReader.MayHaveSurrogates(body), views, findings);
        var hasStrangers = findings.Count > 0;
        for (var number = 0; number < views.Length; number++)
        {
            if (sent[number] is null && incoming[number] is null)
            {
                continue;
            }

            var (view, walk) = (views[number], new Walk(ReadMode.Lenient));
            if (incoming[number] is null && hasStrangers)
            {
                // The stranger may be this module, damaged.
                walk.Fail("it is not removed, since the list has an entry that is no module of this build");
            }
            else if (Read(view, incoming[number], walk) is var came && !walk.HasFailed && Edit(list, view, sent[number], came, walk) is { } values)
            {
                list = With(list, view, values);
            }

            if (walk.HasFailed)
            {
                findings.Add(new(incoming[number]?.Index, view.Way.Name, walk.Rule, walk.Problem.Path, walk.Problem.Message));
            }
        }

        return list.Entries.Count <= ModuleList.MaxEntries
            ? new(list, list != stored, findings)
            : throw new JsonException($"The list would have over {ModuleList.MaxEntries} entries.");
    }

    /// <summary>It refuses <c>null</c>, since a request that lacks its list must not remove every module.</summary>
    private static JsonDocument Parse(ReadOnlyMemory<byte> utf8) => ListReader.Parse(utf8, takesNull: false);

    /// <summary>The entry of each view. Each other entry gets a finding in <paramref name="strangers"/>.</summary>
    private static Entry?[] Sort(JsonDocument list, bool hasSurrogates, View[] views, List<ModuleList.MergeFinding>? strangers)
    {
        var (entries, index) = (new Entry?[views.Length], 0);
        foreach (var json in list.RootElement.EnumerateArray())
        {
            var walk = new Walk(ReadMode.Lenient);
            var envelope = json.ValueKind == JsonValueKind.Object && (!hasSurrogates || Json.CheckStrings(json, walk, allowsNul: true))
                ? Envelope.Open(json, isLenient: true)
                : default;
            var name = envelope is { Others: null, Name.ValueKind: JsonValueKind.String } ? envelope.Name.GetString() : Envelope.NameOf(json);
            var number = Array.FindIndex(views, view => Spelling.Same(name, view.Way.Name));
            if (number < 0)
            {
                strangers?.Add(new(index, name, "unknown-module", "", "this build has no such module"));
            }
            else
            {
                _ = entries[number] is not null ? walk.Refuse("duplicate", "an earlier entry has that name")
                    : walk.HasFailed ? null
                    : CheckEnvelope(envelope, views[number].Way.Version, walk);
                entries[number] = new(index, envelope, walk.HasFailed ? walk : null);
            }

            index++;
        }

        return entries;
    }

    private static object? CheckEnvelope(Envelope envelope, int known, Walk walk)
    {
        if (envelope.Others is [var (other, _), ..])
        {
            return walk.Fail("no such key", Json.Quote(other)) ?? walk.Under(other);
        }

        if (envelope.Data.ValueKind != JsonValueKind.Object)
        {
            return walk.Fail("an object", envelope.Data) ?? walk.Under(Keys.Data);
        }

        var (version, stamp) = envelope.Version(isLenient: true);
        return version is not { } number || number < 1 || number > int.MaxValue
                ? walk.Fail("a version: an integer from 1", stamp) ?? walk.Under(Keys.Version)
            : number != known ? walk.Refuse("version", $"it claims version {(int)number}, and this build has version {known}")
            : null;
    }

    private static Seen? Read(View view, Entry? entry, Walk walk)
    {
        if (entry?.Failed is { } failed)
        {
            walk.Fail(failed.Problem, failed.Rule);
            return null;
        }

        var seen = entry is null ? null : view.Read(entry.Envelope.Data, walk);
        return seen is not null && walk.MetOtherSpelling && entry!.Envelope.FindTwoVersions() is { } twice ? (Seen?)walk.Fail(twice) : seen;
    }

    /// <summary>
    /// The new values of the view's members, or null if they stay. The walk fails if the client will not be sent what it saved.
    /// </summary>
    private static StateModule?[]? Edit(ModuleList list, View view, Entry? sent, Seen? came, Walk walk)
    {
        // What was sent is mostly in canonical spelling, and then need not be read to be compared.
        var sentText = sent is null ? null : sent.Failed is null ? sent.Envelope.Data.GetRawText() : "";
        if (sentText == came?.Text)
        {
            return null;
        }

        var shown = view.Look(list, out var stored, out var hidden);
        var was = sentText == shown?.Text ? shown : Read(view, sent, walk);
        if (walk.HasFailed)
        {
            return (StateModule?[]?)walk.Fail(new EntryProblem(walk.Problem.Path, $"this build was not sent that entry: {walk.Problem.Message}"), "sent");
        }

        if (was?.Text == came?.Text)
        {
            return null;
        }

        bool IsSame(Seen? a, Seen? b) => a?.Text == b?.Text || (a is not null && b is not null && view.Shape.Identity(a.Value) == view.Shape.Identity(b.Value));
        if (hidden is not null)
        {
            _ = IsSame(was, came) ? null : walk.Refuse("hidden", $"{Overwrites}: {hidden}");
            return null;
        }

        // The common edit is of a few plain values, in a row that nobody else has changed. It needs no trees.
        var isPlain = was == shown && shown is not null && came is not null && Edits.AreOfPlainValues(shown.Text, came.Text);
        if (isPlain && view.IsWhole && !shown!.HasHidden)
        {
            return [(StateModule)came!.Value];
        }

        // First the edits go onto what the build would be sent now, and then from there up to the stored values.
        static Node TreeOf(Seen? seen) => seen?.ToTree() ?? Edits.Missing;
        var wanted = isPlain ? came
            : new Edits(walk, hasHidden: false).Apply(view.Shape, TreeOf(was), TreeOf(came), TreeOf(shown)) is var tree && !walk.HasFailed && tree != Edits.Missing
                ? view.Read(tree!, walk)
                : null;
        if (walk.HasFailed || wanted?.Text == shown?.Text || view.Upgrade(shown, walk) is not { } before || view.Upgrade(wanted, walk) is not { } after)
        {
            return null;
        }

        var (values, isChanged) = (new StateModule?[stored.Length], false);
        for (var index = 0; index < values.Length; index++)
        {
            var type = view.Members[index];
            Node DataOf(StateModule?[] all) => all[index] is { } value ? type.DataOf(value, keepsUnknownKeys: true) : Edits.Missing;
            var data = new Edits(walk, hasHidden: true).Apply(type.NewestShape, DataOf(before), DataOf(after), DataOf(stored));
            if (data == Edits.Missing && list.Entries.Any(entry => Lineages.Withholds(entry, type.Name)))
            {
                walk.Refuse("hidden", $"{Overwrites}: a second entry would take its place");
            }

            var open = new Walk(ReadMode.Open | ReadMode.Lenient);
            values[index] = walk.HasFailed || data == Edits.Missing ? null : (StateModule?)Json.Read(type.NewestShape, data!, open);
            if (walk.HasFailed || open.HasFailed)
            {
                return walk.HasFailed ? null : (StateModule?[]?)walk.Fail(open.Problem);
            }

            isChanged |= data == Edits.Missing ? stored[index] is not null : !Node.AreEqual(data, DataOf(stored));
        }

        if (!IsSame(view.Show(values, out _), wanted))
        {
            walk.Refuse("inexact", "the newest version cannot hold all of this, so the client will be sent other values");
        }

        return isChanged ? values : null;
    }

    private static ModuleList With(ModuleList list, View view, StateModule?[] values)
    {
        var entries = list.Entries.ToList();
        foreach (var (type, value) in view.Members.Zip(values))
        {
            var index = entries.FindIndex(entry => entry.IsRead && entry.Name == type.Name);
            if (index < 0 && value is not null)
            {
                entries.Add(new(type.Name, value, null));
            }
            else if (value is not null)
            {
                entries[index] = new(type.Name, value, entries[index].UnknownKeys);
            }
            else if (index >= 0)
            {
                entries.RemoveAt(index);
            }
        }

        return new(entries);
    }

    /// <summary>An entry of a list in the build's own terms. <paramref name="Failed"/> has what is wrong outside its data.</summary>
    private sealed record Entry(int Index, Envelope Envelope, Walk? Failed);
}
