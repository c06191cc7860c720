# Puts the fable binary in ~\.local\bin and runs `fable install` with this script's arguments.
# From a checkout it builds the binary. Otherwise it downloads one.
#
#   $env:FABLE_RELEASE_URL         download from this address, even in a checkout
#   $env:FABLE_INSTALL_DIR         put the binary in this folder
#   $env:FABLE_NO_MODIFY_PATH = 1  leave the user's PATH alone
#
# Keep to ASCII and to the syntax of Windows PowerShell 5.1.

# A `try` parses only with its whole `catch`, so a script that was cut short does nothing. The inner block keeps
# variables and preferences out of the session that runs `irm | iex`.
try {
    & {
        param([string[]] $Flags, [string] $ScriptFile)

        $ErrorActionPreference = 'Stop'
        # The progress bar slows downloads badly in 5.1.
        $ProgressPreference = 'SilentlyContinue'

        # `bun run release` fills this in.
        $ReleaseUrl = ''

        $OnWindows = $env:OS -eq 'Windows_NT'
        $Extension = if ($OnWindows) { '.exe' } else { '' }
        $BinaryName = "fable$Extension"

        function Write-Talk([string] $Text) {
            if ($Flags -contains '--json') { [Console]::Error.WriteLine($Text) } else { Write-Host $Text }
        }

        function Invoke-Program([string] $Program, [string[]] $Arguments) {
            # Under 'Stop', 5.1 can take any line on stderr for a failure.
            $ErrorActionPreference = 'Continue'
            $global:LASTEXITCODE = 1
            & $Program @Arguments
            if ($global:LASTEXITCODE -ne 0) {
                throw "$(Split-Path $Program -Leaf) $($Arguments[0]) exited with status $global:LASTEXITCODE."
            }
        }

        function Find-Program([string] $Name) {
            Get-Command $Name -CommandType Application -ErrorAction Ignore | Select-Object -First 1 -ExpandProperty Path
        }

        # `powershell -File` takes the colon in `--target=C:\app` for its own, and passes on two words without it.
        function Join-DriveLetter([string[]] $Words) {
            $joined = @()
            foreach ($word in $Words) {
                if ($joined -and $joined[-1] -match '^--target=[a-z]$' -and $word -match '^[\\/]') { $joined[-1] += ":$word" }
                else { $joined += $word }
            }
            $joined
        }

        function Find-Checkout {
            if (-not $ScriptFile) { return }
            $parent = [IO.Path]::GetFullPath([IO.Path]::Combine($ScriptFile, '..', '..'))
            $manifest = Join-Path $parent 'package.json'
            if ([IO.File]::Exists($manifest) -and [IO.File]::ReadAllText($manifest).Contains('"name": "fable-harness"')) {
                $parent
            }
        }

        function Get-Target {
            # A 32-bit shell finds the machine's processor in the first variable.
            $processor = if (-not $OnWindows) { uname -m }
            elseif ($env:PROCESSOR_ARCHITEW6432) { $env:PROCESSOR_ARCHITEW6432 }
            else { $env:PROCESSOR_ARCHITECTURE }
            $cpu = @{ amd64 = 'x64'; x86_64 = 'x64'; arm64 = 'arm64'; aarch64 = 'arm64' }["$processor"]
            if (-not $cpu) { throw "There is no binary for the processor $processor, only for x64 and arm64." }
            if ($OnWindows) { "windows-$cpu" }
            elseif ((uname -s) -eq 'Darwin') { "darwin-$cpu" }
            elseif ((sh -c 'ldd --version 2>&1') -match 'musl') { "linux-$cpu-musl" }
            else { "linux-$cpu" }
        }

        function Get-PinnedBun([string] $Checkout) {
            $manifest = [IO.File]::ReadAllText((Join-Path $Checkout 'package.json')) | ConvertFrom-Json
            $version = $manifest.packageManager -replace '^bun@'
            $bun = Find-Program bun
            if ($bun -and (& $bun --version) -eq $version) { return $bun }
            $package = '@oven/bun-' + ((Get-Target) -replace 'arm64', 'aarch64')
            $tools = Join-Path $Checkout ".tools/bun-$version"
            $pinned = Join-Path $tools "node_modules/$package/bin/bun$Extension"
            if ([IO.File]::Exists($pinned)) { return $pinned }
            $fetcher = Find-Program npm
            if (-not $fetcher) { $fetcher = $bun }
            if (-not $fetcher) { throw 'Building fable needs Bun or npm, and neither is on PATH.' }
            Write-Talk "Fetching Bun $version into .tools"
            $null = [IO.Directory]::CreateDirectory($tools)
            [IO.File]::WriteAllText((Join-Path $tools 'package.json'), '{ "private": true }')
            Push-Location -LiteralPath $tools
            try { $null = Invoke-Program $fetcher 'add', '--silent', "$package@$version" } finally { Pop-Location }
            $pinned
        }

        function Build-Binary([string] $Checkout) {
            Write-Talk "Building fable in $Checkout"
            $bun = Get-PinnedBun $Checkout
            Push-Location -LiteralPath $Checkout
            try {
                $null = Invoke-Program $bun 'install', '--frozen-lockfile', '--production', '--silent'
                $null = Invoke-Program $bun 'scripts/build.ts'
            }
            finally { Pop-Location }
            Join-Path $Checkout "dist/$BinaryName"
        }

        # WebClient takes a path literally, where 5.1's Invoke-WebRequest reads brackets as wildcards.
        function Save-Download([string] $Url, [string] $Name, [string] $Work) {
            $file = Join-Path $Work $Name
            $client = New-Object Net.WebClient
            try { $client.DownloadFile("$Url/$Name", $file) }
            catch { throw "Could not download $Url/$Name. $($_.Exception.GetBaseException().Message)" }
            finally { $client.Dispose() }
            $file
        }

        function Receive-Binary([string] $Work) {
            $url = $(if ($env:FABLE_RELEASE_URL) { $env:FABLE_RELEASE_URL } else { $ReleaseUrl }).TrimEnd('/')
            if (-not $url) { throw 'This script has no download address. Set FABLE_RELEASE_URL, or run it from a checkout.' }
            # Older .NET leaves TLS 1.2 out of its list. Zero means that the system decides.
            if ([int][Net.ServicePointManager]::SecurityProtocol -ne 0) {
                [Net.ServicePointManager]::SecurityProtocol = [Net.ServicePointManager]::SecurityProtocol -bor 3072
            }
            $name = "fable-$(Get-Target)" + $(if ($OnWindows) { '.zip' } else { '.tar.gz' })
            Write-Talk "Downloading $url/$name"
            $null = [IO.Directory]::CreateDirectory($Work)
            $sums = [IO.File]::ReadAllText((Save-Download $url 'SHA256SUMS' $Work))
            if ($sums -notmatch "(?m)^(\S+) [ *]$([regex]::Escape($name))\r?$") { throw "$url/SHA256SUMS does not list $name." }
            $expected = $Matches[1]
            $archive = Save-Download $url $name $Work
            $stream = [IO.File]::OpenRead($archive)
            try { $digest = [Security.Cryptography.SHA256]::Create().ComputeHash($stream) } finally { $stream.Dispose() }
            $actual = [BitConverter]::ToString($digest).Replace('-', '').ToLowerInvariant()
            if ($actual -ne $expected) { throw "The checksum of $name is $actual, not $expected. Nothing was changed." }
            if ($OnWindows) {
                Add-Type -AssemblyName System.IO.Compression.FileSystem
                [IO.Compression.ZipFile]::ExtractToDirectory($archive, $Work)
            }
            else { Invoke-Program tar '-xzf', $archive, '-C', $Work, $BinaryName }
            Join-Path $Work $BinaryName
        }

        # Windows can rename a running program but not overwrite it, so the old file steps aside.
        function Move-Into([string] $Staged, [string] $Installed) {
            if (-not [IO.File]::Exists($Installed)) { return [IO.File]::Move($Staged, $Installed) }
            $aside = "$Installed.$([guid]::NewGuid().ToString('N')).old"
            try { [IO.File]::Replace($Staged, $Installed, $aside) }
            catch {
                if ([IO.File]::Exists($Installed)) { [IO.File]::Move($Installed, $aside) }
                try { [IO.File]::Move($Staged, $Installed) }
                catch { [IO.File]::Move($aside, $Installed); throw }
            }
        }

        function Install-Binary([string] $Binary, [string] $Folder) {
            $null = [IO.Directory]::CreateDirectory($Folder)
            $staged = Join-Path $Folder ".$([guid]::NewGuid().ToString('N')).$BinaryName"
            try {
                [IO.File]::Copy($Binary, $staged)
                try { $null = Invoke-Program $staged '--version' }
                catch { throw "The new binary does not start on this machine, so it was not put in place. $_" }
                Move-Into $staged (Join-Path $Folder $BinaryName)
            }
            finally { [IO.File]::Delete($staged) }
            # One that is still running stays until the next install.
            foreach ($old in [IO.Directory]::GetFiles($Folder) -match '[\\/]fable(\.exe)?\.[0-9a-f]{32}\.old$') {
                Remove-Item -LiteralPath $old -Force -ErrorAction Ignore
            }
            Write-Talk "Placed $(Join-Path $Folder $BinaryName)"
        }

        function Test-Listed([string] $Folder, [string] $List) {
            ($List.Split([IO.Path]::PathSeparator) -replace '[\\/]$') -contains $Folder
        }

        # Through the registry, because [Environment] would write entries such as %JAVA_HOME%\bin back expanded.
        function Add-ToUserPath([string] $Folder) {
            $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
            try {
                $list = [string] $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
                if (Test-Listed $Folder ([Environment]::ExpandEnvironmentVariables($list))) { return }
                $key.SetValue('Path', "$($list.TrimEnd(';'));$Folder".TrimStart(';'), 'ExpandString')
            }
            finally { $key.Close() }
            # Any change made this way tells Explorer to reread the environment.
            [Environment]::SetEnvironmentVariable('FABLE_PATH_CHANGED', [NullString]::Value, 'User')
        }

        function Add-ToPath([string] $Folder) {
            if (Test-Listed $Folder $env:PATH) { return }
            if ($env:FABLE_NO_MODIFY_PATH -or -not $OnWindows) { return Write-Talk "$Folder is not on PATH. Add it there." }
            try { Add-ToUserPath $Folder }
            catch { return Write-Talk "Could not add $Folder to PATH, so add it yourself. $_" }
            $env:PATH = "$env:PATH;$Folder"
            Write-Talk "Added $Folder to your PATH. Terminals that are already open need a restart."
        }

        function Show-DemoVerdict([string] $Installed) {
            $stories = New-Object Collections.Generic.List[string]
            try { Invoke-Program $Installed 'demo' | ForEach-Object { $stories.Add($_) } }
            catch { throw "$($stories -join "`n")`nfable is installed, but its demo failed on this machine." }
            Write-Talk "fable demo: $($stories[-1])"
        }

        $Flags = @(Join-DriveLetter $Flags)
        $checkout = Find-Checkout
        $folder = if ($env:FABLE_INSTALL_DIR) { $env:FABLE_INSTALL_DIR } else { [IO.Path]::Combine($HOME, '.local', 'bin') }
        $folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($folder) -replace '[\\/]$'
        $work = Join-Path ([IO.Path]::GetTempPath()) "fable-$([guid]::NewGuid().ToString('N'))"
        try {
            $binary = if ($checkout -and -not $env:FABLE_RELEASE_URL) { Build-Binary $checkout } else { Receive-Binary $work }
            if ($Flags -match '^(--dry-run|--uninstall|--help|-h)$') { return Invoke-Program $binary (@('install') + $Flags) }
            Install-Binary $binary $folder
        }
        finally { Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction Ignore }
        Add-ToPath $folder
        Invoke-Program (Join-Path $folder $BinaryName) (@('install') + $Flags)
        if ($checkout) { Show-DemoVerdict (Join-Path $folder $BinaryName) }
    } @($args) {}.File
}
catch {
    # Under `iex`, exit would close the user's window.
    if (-not {}.File) { throw "Cannot install fable: $_" }
    [Console]::Error.WriteLine("Cannot install fable: $_")
    exit $(if ("$_" -like '* install exited with status 2.') { 2 } else { 1 })
}
