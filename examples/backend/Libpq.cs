using System.Runtime.InteropServices;

namespace Backend;

/// <summary>PostgreSQL's own client library, so that the example needs no package. A real service would use Npgsql, with its pool.</summary>
internal static class Libpq
{
    private const string Library = "libpq";
    private const int TuplesOk = 2;

    static Libpq() => NativeLibrary.SetDllImportResolver(
        typeof(Libpq).Assembly,
        (name, _, _) => name == Library && OperatingSystem.IsLinux() ? NativeLibrary.Load("libpq.so.5") : 0);

    /// <summary>The first value of the first row, if there is a row.</summary>
    public static string? Query(string url, string sql, params string?[] parameters)
    {
        var (connection, values) = (PQconnectdb(url), Array.ConvertAll(parameters, Marshal.StringToCoTaskMemUTF8));
        _ = PQsetClientEncoding(connection, "UTF8");
        var result = PQexecParams(connection, sql, values.Length, 0, values, 0, 0, 0);
        try
        {
            return PQresultStatus(result) != TuplesOk ? throw new IOException(Marshal.PtrToStringUTF8(PQerrorMessage(connection)))
                : PQntuples(result) > 0 ? Marshal.PtrToStringUTF8(PQgetvalue(result, 0, 0))
                : null;
        }
        finally
        {
            Array.ForEach(values, Marshal.FreeCoTaskMem);
            PQclear(result);
            PQfinish(connection);
        }
    }

    [DllImport(Library)] private static extern nint PQconnectdb([MarshalAs(UnmanagedType.LPUTF8Str)] string url);
    [DllImport(Library)] private static extern int PQsetClientEncoding(nint connection, string encoding);
    [DllImport(Library)] private static extern nint PQexecParams(nint connection, string sql, int count, nint types, nint[] values, nint lengths, nint formats, int format);
    [DllImport(Library)] private static extern int PQresultStatus(nint result);
    [DllImport(Library)] private static extern int PQntuples(nint result);
    [DllImport(Library)] private static extern nint PQgetvalue(nint result, int row, int column);
    [DllImport(Library)] private static extern nint PQerrorMessage(nint connection);
    [DllImport(Library)] private static extern void PQclear(nint result);
    [DllImport(Library)] private static extern void PQfinish(nint connection);
}
