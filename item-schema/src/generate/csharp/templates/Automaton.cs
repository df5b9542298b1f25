namespace __Namespace__.Serialization;

using global::System;
using global::System.Linq;
using global::System.Text.Json;

/// <summary>
/// Runs a pattern in time linear in the text. .NET's default engine backtracks, and its other one refuses large
/// patterns.
/// </summary>
/// <remarks>
/// A state is a row: its kind, and then the states that follow it. A kind of 0 or more is the index of the character
/// class that it consumes. State 0 is a match. A class is a row: 1 if it is negated or else 0, and then the two ends of
/// each range.
/// </remarks>
internal sealed class Automaton(JsonElement table)
{
    private const int Fork = -1;
    private const int Start = -2;
    private const int End = -3;
    private const int MaxOnStack = 1024;

    private readonly int first = table.GetProperty("first").GetInt32();
    private readonly int[][] classes = Rows(table.GetProperty("classes"));
    private readonly int[][] states = Rows(table.GetProperty("states"));

    public bool IsFoundIn(string text)
    {
        var count = states.Length;
        var memory = 3 * count <= MaxOnStack ? stackalloc int[3 * count] : new int[3 * count];

        // For each state, the last place in the text at which it was reached, counted from 1.
        var reached = memory[..count];
        var waiting = memory[count..(2 * count)];
        var following = memory[(2 * count)..];
        var (runes, followers) = (text.EnumerateRunes(), 0);
        for (var place = 1; ; place++)
        {
            var (isAtEnd, pending) = (!runes.MoveNext(), 0);
            Reach([first], reached, waiting, ref pending, place);
            Reach(following[..followers], reached, waiting, ref pending, place);
            for (followers = 0; pending > 0 && reached[0] != place;)
            {
                var state = states[waiting[--pending]];
                if (state[0] == Fork || (state[0] == Start && place == 1) || (state[0] == End && isAtEnd))
                {
                    Reach(state.AsSpan(1), reached, waiting, ref pending, place);
                }
                else if (state[0] >= 0 && !isAtEnd && Takes(classes[state[0]], runes.Current.Value))
                {
                    following[followers++] = state[1];
                }
            }

            if (reached[0] == place || isAtEnd)
            {
                return reached[0] == place;
            }
        }
    }

    private static void Reach(scoped ReadOnlySpan<int> targets, Span<int> reached, Span<int> waiting, ref int pending, int place)
    {
        foreach (var state in targets)
        {
            if (reached[state] != place)
            {
                reached[state] = place;
                waiting[pending++] = state;
            }
        }
    }

    private static bool Takes(int[] members, int character)
    {
        var index = 1;
        while (index < members.Length && (character < members[index] || character > members[index + 1]))
        {
            index += 2;
        }

        return index < members.Length != (members[0] == 1);
    }

    private static int[][] Rows(JsonElement rows) =>
        [.. rows.EnumerateArray().Select(row => row.EnumerateArray().Select(number => number.GetInt32()).ToArray())];
}
