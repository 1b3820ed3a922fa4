$ProgressPreference = 'SilentlyContinue'
$OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
if ($PSStyle) { $PSStyle.OutputRendering = 'PlainText' }

$deskhandText = [IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd()
try {
    $deskhandScript = [scriptblock]::Create($deskhandText)
} catch {
    [Console]::Error.WriteLine($_.Exception.InnerException.Message)
    exit 1
}

# Only a statement inside the script can see whether its last one succeeded.
$deskhandSucceeded = $true
if ($deskhandScript.Ast.EndBlock.Unnamed) {
    $deskhandText += [Environment]::NewLine * 2 + '$deskhandSucceeded = $?'
    $deskhandScript = [scriptblock]::Create($deskhandText)
}

# Out-Default writes out a table that is still being laid out, which exit would drop.
. $deskhandScript | Out-Default
if ($deskhandSucceeded) { exit 0 }
if ($LASTEXITCODE) { exit $LASTEXITCODE }
exit 1
