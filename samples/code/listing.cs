foreach (string path in Directory.GetFiles(folder, "*.txt"))
{
    Console.WriteLine(Path.GetFileName(path));
}
